#include <nebench/kit/aligned.hpp>

#include <sys/mman.h>

#include <memory>

namespace nebench::kit {

void prefer_huge_pages(void* data, std::size_t bytes) {
  if (std::align(huge_page_bytes, huge_page_bytes, data, bytes) == nullptr) return;
  madvise(data, bytes - bytes % huge_page_bytes, MADV_HUGEPAGE);
}

}  // namespace nebench::kit
