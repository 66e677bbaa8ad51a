#pragma once

#include <cstddef>
#include <functional>

#include "core/progress.hpp"

namespace fabricsim {

/// The cores that this process may run on.
int available_cores();

/// The threads that a study may use, and its progress. No result depends on either.
class Workers {
 public:
  explicit Workers(int threads = available_cores(), Progress progress = {});

  int threads() const { return threads_; }
  const Progress& progress() const { return progress_; }
  void report(double share) const { progress_.report(share); }
  Workers part(double from, double to) const { return Workers(threads_, progress_.part(from, to)); }
  Workers piece(std::size_t index, std::size_t count) const { return Workers(threads_, progress_.piece(index, count)); }

  /// Calls `task(index, thread)` for each index under `count`, where `thread` is under `threads()`.
  /// If some throw, or a stop is asked for, no more are started, and the error of the lowest index is thrown.
  void for_each(std::size_t count, const std::function<void(std::size_t, int)>& task) const;

 private:
  int threads_;
  Progress progress_;
};

}  // namespace fabricsim
