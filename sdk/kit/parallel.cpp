#include <nebench/kit/parallel.hpp>

#include <atomic>
#include <exception>
#include <vector>

#include <nebench/kit/aligned.hpp>

// Declared here, since one compiler's <omp.h> does not serve another's tools.
extern "C" int omp_get_thread_num();

namespace nebench::kit {

void parallel_for(std::size_t count, int threads,
                  const std::function<void(std::size_t item, int thread)>& body, Deal deal) {
  if (threads <= 1 || count <= 1) {
    for (std::size_t item = 0; item < count; ++item) body(item, 0);
    return;
  }
  struct alignas(cache_line_bytes) Share {
    std::atomic<std::size_t> next;
    std::size_t end;
  };
  std::vector<Share> shares(deal == Deal::in_order ? 1 : threads);
  for (std::size_t index = 0; index < shares.size(); ++index) {
    shares[index].next = count * index / shares.size();
    shares[index].end = count * (index + 1) / shares.size();
  }
  std::atomic_flag failed;
  std::exception_ptr failure;
#pragma omp parallel num_threads(threads)
  {
    const int thread = omp_get_thread_num();
    try {
      for (std::size_t turn = 0; turn < shares.size(); ++turn) {
        auto& [next, end] = shares[(thread + turn) % shares.size()];
        for (std::size_t item = next++; item < end; item = next++) body(item, thread);
      }
    } catch (...) {
      for (Share& share : shares) share.next = share.end;
      if (!failed.test_and_set()) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace nebench::kit
