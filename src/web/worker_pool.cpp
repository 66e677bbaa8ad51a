#include "web/worker_pool.hpp"

#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

#include "web/limits.hpp"

namespace fabricsim {

WorkerProcess::WorkerProcess() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  std::array<std::string, 3> words{"fabricsim", "worker", "--confined"};
  const std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
  const int failure = posix_spawn(&process_, "/proc/self/exe", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (failure != 0) {
    close(ends[0]);
    throw std::system_error(failure, std::generic_category(), "cannot start a worker");
  }
  socket_ = ends[0];
}

WorkerProcess::~WorkerProcess() {
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
  close(socket_);
}

void WorkerProcess::send(std::string_view text) const {
  while (!text.empty()) {
    const ssize_t sent = ::send(socket_, text.data(), text.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) {
      return;
    }
    text.remove_prefix(sent < 0 ? 0 : sent);
  }
}

std::optional<std::string> WorkerProcess::next_line(std::chrono::milliseconds patience) {
  std::size_t end = unread_.find('\n');
  while (end == std::string::npos) {
    pollfd waiting{socket_, POLLIN, 0};
    if (poll(&waiting, 1, static_cast<int>(patience.count())) != 1) {
      return "";
    }
    std::array<char, 1U << 16U> block{};
    const ssize_t count = read(socket_, block.data(), block.size());
    if (count <= 0) {
      return std::nullopt;
    }
    unread_.append(block.data(), count);
    end = unread_.find('\n', unread_.size() - count);
  }
  std::string line = unread_.substr(0, end + 1);
  unread_.erase(0, end + 1);
  return line;
}

bool WorkerProcess::has_ended() const {
  pollfd waiting{socket_, POLLIN, 0};
  return poll(&waiting, 1, 0) != 0;
}

WorkerPool::WorkerPool() { idle_.push_back(std::make_unique<WorkerProcess>()); }

std::unique_ptr<WorkerProcess> WorkerPool::take() {
  const std::lock_guard lock(mutex_);
  if (out_ == limits::workbench_runs) {
    return nullptr;
  }
  std::erase_if(idle_, [](const auto& worker) { return worker->has_ended(); });
  while (idle_.size() < 2) {  // one to give, and one that loads meanwhile
    idle_.insert(idle_.begin(), std::make_unique<WorkerProcess>());
  }
  std::unique_ptr<WorkerProcess> worker = std::move(idle_.back());
  idle_.pop_back();
  ++out_;
  return worker;
}

void WorkerPool::give_back(std::unique_ptr<WorkerProcess> worker) {
  constexpr std::size_t most_idle = 4;
  const std::lock_guard lock(mutex_);
  --out_;
  if (worker && idle_.size() < most_idle) {
    idle_.push_back(std::move(worker));
  }
}

}  // namespace fabricsim
