#include "io/catalogue.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "io/file.hpp"

namespace nebench::host {
namespace {

fs::path manifest_folder() { return installation_root() / "share/nebench/datasets"; }

fs::path data_folder() {
  if (const auto data = environment_variable("NEBENCH_DATA")) return fs::absolute(*data);
  if (const auto cache = environment_variable("XDG_CACHE_HOME"))
    return fs::path(*cache) / "nebench";
  return fs::path(environment_variable("HOME").value_or(".")) / ".cache/nebench";
}

std::string text_if_any(const Yaml& map, const std::string& key) {
  const Yaml* value = map.find(key);
  return value == nullptr ? "" : value->text();
}

PinnedFile read_pinned(const Yaml::Entry& entry, const fs::path& base) {
  const Yaml& details = entry.value;
  details.allow_keys({"url", "by_hand", "sha256", "git_blob", "optional"});
  // A manifest from elsewhere must not get to write outside its own folder.
  if (entry.key.find('/') != std::string::npos || entry.key.starts_with('.'))
    refuse("{}: {} is not a plain file name", entry.place, quote(entry.key));
  PinnedFile file{.path = base / entry.key,
                  .url = text_if_any(details, "url"),
                  .git_blob = text_if_any(details, "git_blob")};
  if (const Yaml* hashes = details.find("sha256")) file.sha256 = hashes->texts();
  if (const Yaml* by_hand = details.find("by_hand")) file.by_hand = by_hand->read(to_boolean);
  if (const Yaml* optional = details.find("optional")) file.optional = optional->read(to_boolean);
  for (std::string& hash : file.sha256) hash = lower_case(hash);
  if (file.sha256.empty() && file.git_blob.empty() && !file.by_hand)
    refuse("{}: a file needs a `sha256` or a `git_blob`, or else `by_hand: true`", entry.place);
  return file;
}

bool is_manifest(const fs::path& path) {
  return format_of(path) == ".yaml" || format_of(path) == ".yml";
}

DatasetSource read_manifest(const fs::path& manifest, const fs::path& files) {
  const Yaml map = Yaml::load(manifest);
  if (const Yaml* other = map.find("dataset"); other != nullptr && is_manifest(other->text())) {
    refuse("{}: a manifest cannot be a variant of another manifest", other->place());
  }
  DatasetSource source = read_source(map, files);
  if (map.find("name") == nullptr) source.name = manifest.stem();
  return source;
}

DatasetSource graph_file(const fs::path& path) {
  const std::string file = path.filename();
  return {.name = file.substr(0, file.find('.', 1)),
          .family = fs::absolute(path).lexically_normal(),
          .edges = path};
}

}  // namespace

std::vector<std::string> catalogue_names() {
  std::vector<std::string> names{"karate"};
  for (const auto& entry : fs::directory_iterator(manifest_folder())) {
    if (entry.path().extension() == ".yaml") names.push_back(entry.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

DatasetSource find_dataset(const std::string& reference, const fs::path& base) {
  if (reference == "karate") {
    return {.name = reference,
            .description = "Friendships in a karate club that split in two",
            .credit = "Zachary 1977",
            .family = reference,
            .is_karate_club = true};
  }
  const std::vector<std::string> names = catalogue_names();
  if (std::ranges::count(names, reference) > 0) {
    return read_manifest(manifest_folder() / (reference + ".yaml"), data_folder() / reference);
  }
  const fs::path path = base / reference;
  if (!fs::exists(file_on_disk(path))) {
    if (reference.find_first_of("./") == std::string::npos)
      refuse_unknown(reference, "dataset", names);
    refuse("there is no file {}", path.string());
  }
  return is_manifest(path) ? read_manifest(path, path.parent_path()) : graph_file(path);
}

DatasetSource read_source(const Yaml& map, const fs::path& base) {
  std::vector<std::string> keys = names_of(source_options());
  keys.insert(keys.begin(), {"name", "edges", "dataset", "description", "credit", "family",
                             "train_fraction", "files"});
  map.allow_keys(keys);
  const Yaml* edges = map.find("edges");
  const Yaml* original = map.find("dataset");
  if ((edges == nullptr) == (original == nullptr))
    refuse("{}: a dataset needs one of `edges`, `dataset` and `generator`", map.place());

  DatasetSource source =
      edges != nullptr
          ? graph_file(base / edges->text())
          : original->read([&](const std::string& name) { return find_dataset(name, base); });
  if (const Yaml* name = map.find("name")) source.name = name->text();
  if (const Yaml* description = map.find("description")) source.description = description->text();
  if (const Yaml* credit = map.find("credit")) source.credit = credit->text();
  if (const Yaml* family = map.find("family")) source.family = family->text();
  if (const Yaml* fraction = map.find("train_fraction")) {
    source.train_fraction =
        fraction->read([](const std::string& text) { return to_number(text, 0.001, 0.999); });
  }
  if (const Yaml* files = map.find("files")) {
    for (const Yaml::Entry& entry : files->entries())
      source.pinned.push_back(read_pinned(entry, base));
  }
  for (const SourceOption& option : source_options()) {
    const Yaml* value = map.find(option.name);
    if (value == nullptr) continue;
    const std::string text = option.name == "columns" ? join(value->texts()) : value->text();
    at_place(value->place() + ": " + option.name, [&] { option.set(source, text, base); });
  }
  return source;
}

}  // namespace nebench::host
