#include "store/store.hpp"

#include <doctest/doctest.h>

#include "io/file.hpp"
#include "store/embedding_cache.hpp"
#include "support/files.hpp"

using namespace nebench;
using namespace nebench::host;

TEST_CASE("the store gives back what it was given") {
  const test::Folder folder;
  const std::string hostile = "'); DROP TABLE scores; --";
  const Score score{{"unit", "node", "l2", 0.1}, "auroc", 1.0 / 3, std::nullopt, {{0.25, 0.75}}};
  const std::vector<Assignments> plots{{{"x", "dim"}, {"y", "auroc"}}, {{"x", hostile}}};
  {
    Store store(folder / "out", Store::Access::write);
    store.set_study({.name = "old", .methods = {{"gone"}, {"too"}}});
    store.set_study({.name = hostile,
                     .seed = 7,
                     .methods = {{.name = hostile,
                                  .swept = {{"b", "2"}, {"a", "1"}},
                                  .details = {{"content", "c"}}}},
                     .cells = {{.fit = "f", .evaluation = "e"}},
                     .plots = plots});
    store.add({.datasets = {{"c", {.nodes = 34, .kind = {.directed = true}, .clustering = 0.5}}}});
    store.add(
        {.evaluations = {{"e", {.status = Status::crashed, .scores = Scores{score, score}}}}});
    store.add(
        {.fits = {{"f",
                   {.seconds = 1.5,
                    .numbers = {{"loss", 2}},
                    .machine = "abacus",
                    .digest = "d",
                    .identity = hostile,
                    .code = "so"}}},
         .evaluations = {{"e", {.scores = Scores{score}, .identity = "i", .embedding = "other"}}},
         .scatters = {{"s", {"l", {{hostile, "a", 1, 2}}}}}});
    CHECK_REFUSED(Store(folder / "out", Store::Access::write), "another run is using");
  }
  Store store(folder / "out", Store::Access::read);
  const Study study = store.study();
  REQUIRE(study.methods.size() == 1);
  CHECK(study.methods[0].label() == hostile + " b=2 a=1");
  const Records records = store.results();
  CHECK(records.fits.at("f").numbers.at("loss") == 2);
  CHECK(records.fits.at("f").machine == "abacus");
  CHECK(records.fits.at("f").digest == "d");
  CHECK(records.fits.at("f").identity == hostile);
  CHECK(records.fits.at("f").code == "so");
  CHECK(records.scatters.at("s").nodes.at(0).name == hostile);
  CHECK(study.plots == plots);
  const DatasetProperties* properties = records.properties_of(study.methods[0]);
  REQUIRE(properties != nullptr);
  CHECK(properties->nodes == 34);
  CHECK(properties->kind.directed);
  CHECK(properties->clustering == 0.5);
  CHECK(!properties->homogeneity);
  const EvaluationRecord& record = records.evaluations.at("e");
  CHECK(record.status == Status::ok);
  CHECK(record.identity == "i");
  CHECK(record.embedding == "other");
  CHECK(record.limits.memory_bytes == Limits().memory_bytes);
  CHECK(record.scores.bytes == PackedScores(Scores{score}).bytes);
}

TEST_CASE("a store of a newer version is refused, untouched") {
  const test::Folder folder;
  Store(folder / "", Store::Access::write).set_study({});
  Database(folder / "results.db", false).execute("PRAGMA user_version = 99");
  const std::string before = read_raw(folder / "results.db");
  CHECK_REFUSED(Store(folder / "", Store::Access::write), "format version 99");
  CHECK(read_raw(folder / "results.db") == before);
}

TEST_CASE(
    "the cache keeps the newest embeddings within its budget, and no file of a user's is touched") {
  const test::Folder folder;
  folder.write("mine.npy", std::string(5000, 'x'));
  const auto key = [](char digit) { return std::string(32, digit); };
  const Embedding embedding{{50, 3, 1}, {50, 2, 2}};
  EmbeddingCache cache(folder / "", 2500);
  for (const char digit : {'a', 'b', 'c'}) cache.save(key(digit), embedding);
  CHECK(!cache.load(key('a'), 2));
  CHECK(cache.load(key('b'), 2)->node == embedding.node);
  CHECK(cache.load(key('c'), 2)->context == embedding.context);
  CHECK(!EmbeddingCache(folder / "", 0).load(key('c'), 2));
  CHECK(fs::exists(folder / "mine.npy"));
}
