#include "core/workers.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace fabricsim {

int available_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) {
    return CPU_COUNT(&cores);
  }
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

Workers::Workers(int threads, Progress progress) : threads_(std::max(1, threads)), progress_(std::move(progress)) {}

void Workers::for_each(std::size_t count, const std::function<void(std::size_t, int)>& task) const {
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::size_t first_failed = count;
  std::exception_ptr failure;
  const auto work = [&](int thread) {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        progress_.check();
        task(index, thread);
      } catch (...) {
        next = count;
        const std::scoped_lock lock(mutex);
        if (index < first_failed) {
          first_failed = index;
          failure = std::current_exception();
        }
      }
    }
  };
  {
    std::vector<std::jthread> others;
    for (int thread = 1; thread < threads_ && static_cast<std::size_t>(thread) < count; ++thread) {
      others.emplace_back(work, thread);
    }
    work(0);
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace fabricsim
