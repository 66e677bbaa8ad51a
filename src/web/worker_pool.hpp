#pragma once

#include <sys/types.h>

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace fabricsim {

/// This program, run as `fabricsim worker --confined`. It is killed when this goes, whatever it is doing.
class WorkerProcess {
 public:
  WorkerProcess();
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  /// If the worker has ended, the next line says so.
  void send(std::string_view text) const;
  /// With its line feed. Empty if none came in time, and nothing once the worker has ended.
  std::optional<std::string> next_line(std::chrono::milliseconds patience);
  /// Of one that was asked nothing.
  bool has_ended() const;

 private:
  int socket_ = -1;
  pid_t process_ = 0;
  std::string unread_;
};

/// Keeps a few workers loaded, so that a change is answered at once. Threads may share it.
class WorkerPool {
 public:
  WorkerPool();

  /// Null while as many are out as may be.
  std::unique_ptr<WorkerProcess> take();
  /// For each one taken: the worker if it has answered, or else null.
  void give_back(std::unique_ptr<WorkerProcess> worker);

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<WorkerProcess>> idle_;
  int out_ = 0;
};

}  // namespace fabricsim
