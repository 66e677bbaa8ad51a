#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "core/quantity.hpp"
#include "web/worker_pool.hpp"

namespace fabricsim {

/// One request on a worker. If this goes before the answer has come, so does the worker: that is how a page cancels.
class Run {
 public:
  /// Null if the pool has no worker to spare. The request is JSON, which only the worker reads.
  static std::unique_ptr<Run> start(WorkerPool& pool, std::string request, Seconds allowed);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  /// Up to `most` bytes of the worker's lines, which end with a `result` or an `error`; after those, none. While the
  /// worker is silent it gives blank lines, since only a write shows that the page has stopped listening.
  std::string read(std::size_t most);

 private:
  Run(WorkerPool& pool, std::unique_ptr<WorkerProcess> worker, Seconds allowed);
  std::string next_line();
  std::string failure(const std::string& message);

  WorkerPool& pool_;
  std::unique_ptr<WorkerProcess> worker_;  ///< null once the last line has come
  Seconds allowed_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::string line_;
  std::size_t sent_ = 0;
};

}  // namespace fabricsim
