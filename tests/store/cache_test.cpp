#include <doctest/doctest.h>
#include <fmt/core.h>

#include "io/file.hpp"
#include "store/embedding_cache.hpp"
#include "support/property.hpp"
#include "support/results.hpp"

using namespace nebench::host;
using namespace nebench::test;

namespace {

std::string key(int number) { return fmt::format("{:032x}", number); }

Embedding embedding_of(std::size_t nodes) { return {Matrix(nodes, 3, 1), Matrix(nodes, 2, 2)}; }

}  // namespace

TEST_CASE("a cut or damaged embedding is not trusted") {
  const Folder folder;
  EmbeddingCache cache(folder / "", 1 << 20);
  cache.save(key(1), embedding_of(4));
  REQUIRE(cache.load(key(1), 2).value().context == embedding_of(4).context);
  const std::string name = key(1) + ".npy";
  std::string whole = read_raw(folder / name);
  for (std::size_t size = 0; size < whole.size(); ++size) {
    folder.write(name, whole.substr(0, size));
    CHECK(!cache.load(key(1), 2));
  }
  folder.write(name, whole.replace(140, 8, 8, '\0'));
  CHECK(!cache.load(key(1), 2));
}

TEST_CASE("the embeddings stay within their budget, whoever saves them") {
  check_property(
      [] {
        const Folder folder;
        const auto budget = *rc::gen::inRange<std::uint64_t>(0, 2000);
        EmbeddingCache keeper(folder / "", budget);
        for (int step = 0; step < 30; ++step) {
          const std::string own = key(*rc::gen::inRange(0, 5));
          const auto nodes = *rc::gen::inRange<std::size_t>(1, 30);
          const std::uint64_t bytes = EmbeddingCache::file_bytes(nodes, 5);
          if (step % 2 == 0) {
            keeper.save(own, embedding_of(nodes));
            RC_ASSERT(bytes <= budget || !keeper.load(own, 2));
          } else {
            EmbeddingCache guest(folder / "");
            const bool reserved = keeper.reserve(key(100 + step), bytes);
            if (reserved) guest.grant(key(100 + step), bytes);
            guest.save(key(100 + step), embedding_of(nodes));
            RC_ASSERT(guest.load(key(100 + step), 2).has_value() == reserved);
            keeper.release(key(100 + *rc::gen::inRange(0, step + 1)));
          }
          std::uint64_t used = 0;
          for (const fs::path& file : files_in(folder / "")) used += fs::file_size(file);
          RC_ASSERT(used <= budget);
        }
      },
      40);
}
