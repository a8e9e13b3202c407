#include <nebench/kit/parallel.hpp>

#include <atomic>
#include <exception>

namespace nebench::kit {

void parallel_for(std::size_t count, int threads,
                  const std::function<void(std::size_t item, int thread)>& body) {
  if (threads <= 1 || count <= 1) {
    for (std::size_t item = 0; item < count; ++item) body(item, 0);
    return;
  }
  std::atomic<std::size_t> next_item = 0;
  std::atomic<int> next_thread = 0;
  std::atomic_flag failed;
  std::exception_ptr failure;
#pragma omp parallel num_threads(threads)
  {
    const int thread = next_thread++;
    try {
      for (std::size_t item = next_item++; item < count; item = next_item++) body(item, thread);
    } catch (...) {
      next_item = count;
      if (!failed.test_and_set()) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace nebench::kit
