#pragma once

#include <cstddef>
#include <functional>

namespace fabricsim {

/// The cores that this process may run on.
int available_cores();

/// The threads that a study may use, and who hears of its progress. No result depends on either.
class Workers {
 public:
  /// Hears the share of the whole work that is done, from one thread at a time.
  using Listener = std::function<void(double)>;

  explicit Workers(int threads = available_cores(), Listener listener = {});

  int threads() const { return threads_; }
  void report(double share) const;
  /// For a piece of the work, which takes the progress from one share to the other.
  Workers part(double from, double to) const;
  /// For one of `count` equal pieces.
  Workers piece(std::size_t index, std::size_t count) const;

  /// Calls `task(index, thread)` for each index under `count`, where `thread` is under `threads()`.
  /// If some throw, no more are started, and the error of the lowest index is thrown.
  void for_each(std::size_t count, const std::function<void(std::size_t, int)>& task) const;

 private:
  int threads_;
  Listener listener_;
};

}  // namespace fabricsim
