#include <algorithm>

#include "cli/dataset_argument.hpp"
#include "io/catalogue.hpp"
#include "report/text_table.hpp"

namespace nebench::host {
namespace {

std::string state_of(const DatasetSource& source) {
  if (source.pinned.empty()) return "built in";
  const std::vector<PinnedFile> missing = missing_files(source);
  if (missing.empty()) return "here";
  if (std::ranges::any_of(missing, &PinnedFile::by_hand)) return "to get by hand";
  return std::ranges::all_of(missing, &PinnedFile::optional) ? "partly here" : "to fetch";
}

void list_catalogue() {
  TextRows rows;
  for (const std::string& name : catalogue_names()) {
    const DatasetSource source = find_dataset(name);
    rows.push_back({name, state_of(source), source.description});
    rows.push_back({"", "", source.credit});
  }
  fmt::print("{}", format_table(rows, 3));
}

class Datasets : public Command {
  void declare(Arguments& arguments) override {
    arguments.value("ACTION", "", "fetch; without it, list the catalogue",
                    Arguments::Count::optional, [this](const std::string& action) {
                      fetch_ = to_choice(action, "action", {"fetch"}) == "fetch";
                    });
    arguments.value("NAME", "", "The datasets or manifests to fetch", Arguments::Count::repeated,
                    [this](const std::string& name) { sources_.push_back(find_dataset(name)); });
  }

  ExitStatus run() override {
    if (!fetch_) list_catalogue();
    if (fetch_ && sources_.empty())
      refuse("name the datasets to fetch: {}", join(catalogue_names()));
    for (const DatasetSource& source : sources_) {
      download_missing(source);
      for (const PinnedFile& file : source.pinned) {
        if (!fs::exists(file.path)) continue;
        check_pinned(file);
        fmt::print("{}\n", file.path.string());
      }
    }
    return done;
  }

  bool fetch_ = false;
  std::vector<DatasetSource> sources_;
};

}  // namespace

std::unique_ptr<Command> datasets_command() { return std::make_unique<Datasets>(); }

}  // namespace nebench::host
