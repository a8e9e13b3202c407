#include <nebench/kit/large_vector.hpp>

#include <sys/mman.h>

#include <memory>

#include <nebench/kit/aligned.hpp>
#include <nebench/kit/parallel.hpp>

namespace nebench::kit {

void populate(void* data, std::size_t bytes, int threads) {
  constexpr int populate_write = 23;  // MADV_POPULATE_WRITE, which older C libraries lack.
  constexpr std::size_t page = huge_page_bytes;
  if (std::align(page, page, data, bytes) == nullptr) return;
  prefer_huge_pages(data, bytes);
  parallel_for(bytes / page, threads, [&](std::size_t index, int) {
    madvise(static_cast<char*>(data) + index * page, page, populate_write);
  });
}

}  // namespace nebench::kit
