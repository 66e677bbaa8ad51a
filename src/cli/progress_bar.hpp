#pragma once

#include <chrono>
#include <string>

#include "core/quantity.hpp"

namespace fabricsim {

/// "plan [######------------------]  25%, 30 s left"
std::string progress_line(const std::string& label, double share, Seconds elapsed);

/// One line on standard error, redrawn in place and erased at the end. Draws only on a terminal, and not for quick
/// work.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { erase(); }

  /// The bar never moves back.
  void show(double share);
  /// Until it is next shown.
  void erase();

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  bool on_terminal_;
  bool drawn_ = false;
  double share_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_draw_;
};

}  // namespace fabricsim
