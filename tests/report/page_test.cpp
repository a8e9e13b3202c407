#include "report/page.hpp"

#include <set>

#include <nebench/kit/random.hpp>

#include "report/html.hpp"
#include "report/table_files.hpp"
#include "report/text_report.hpp"
#include "support/made_up.hpp"
#include "support/property.hpp"

using namespace nebench::test;
using namespace nebench::host;

TEST_CASE("a study of any shape, with any cells missing, gives whole tables of finite numbers") {
  check_property([] {
    const auto up_to = [](int most) {
      return *rc::gen::resize(100, rc::gen::inRange(1, most + 1));
    };
    std::vector<std::string> methods = split_list("base, degree, new, other");
    methods.resize(up_to(4));
    MadeUp made({.methods = methods,
                 .datasets = numbered("graph", up_to(7)),
                 .tasks = {"link-prediction", "node-classification", "fit"},
                 .settings = up_to(2),
                 .repeats = up_to(2),
                 .classifiers = 1,
                 .seed = *rc::gen::arbitrary<std::uint64_t>()});
    made.study.corrected = up_to(2) == 1;
    nebench::kit::Random random(made.study.seed);
    const double missing = *rc::gen::element(0.0, 0.1, 0.5, 1.0);
    for (Cell& cell : made.study.cells) {
      if (random.uniform() >= missing) continue;
      if (random.coin()) {
        made.records.evaluations.erase(cell.evaluation);
      } else {
        cell.status = random.coin() ? Status::not_applicable : Status::failed;
      }
    }

    const Analysis analysis(made.study, made.records);
    const Page page = make_page(analysis, {}, {});
    std::string text = format_report(analysis);
    std::set<std::string> names;
    for (const ReportTable& table : page.tables) {
      RC_ASSERT(names.insert(table.name).second);
      for (const ReportTable::Row& row : table.rows) RC_ASSERT(row.size() == table.rows[0].size());
      text += latex_table(table);
    }
    for (const char* not_finite : {" nan", "-nan", "+nan", " inf ", "+inf", "-inf"})
      RC_ASSERT(text.find(not_finite) == std::string::npos);
  });
}

TEST_CASE("a figure on the page has ids of its own, and none of gnuplot's tooltips") {
  const Figure figure{.caption = "\"><b>",
                      .svg = "<svg><title>a</title><g id='x'><title>'-'</title></g></svg>"};
  CHECK_CONTAINS(figure_html(figure, 7).markup(),
                 R"(<svg role="img" aria-label="&quot;>&lt;b>"><g id="figure7-x"/></svg>)");
}
