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

Workers::Workers(int threads, Listener listener) : threads_(std::max(1, threads)), listener_(std::move(listener)) {}

void Workers::report(double share) const {
  if (listener_) {
    listener_(std::clamp(share, 0.0, 1.0));
  }
}

Workers Workers::part(double from, double to) const {
  return Workers(threads_, [whole = *this, from, to](double share) { whole.report(from + share * (to - from)); });
}

Workers Workers::piece(std::size_t index, std::size_t count) const {
  const double share = 1 / static_cast<double>(count);
  return part(static_cast<double>(index) * share, static_cast<double>(index + 1) * share);
}

void Workers::for_each(std::size_t count, const std::function<void(std::size_t, int)>& task) const {
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::size_t first_failed = count;
  std::exception_ptr failure;
  const auto work = [&](int thread) {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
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
