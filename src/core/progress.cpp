#include "core/progress.hpp"

#include <algorithm>
#include <utility>

namespace fabricsim {

Progress::Progress(Listener listener, std::stop_token stop) : listener_(std::move(listener)), stop_(std::move(stop)) {}

void Progress::report(double share) const {
  if (listener_) {
    listener_(std::clamp(share, 0.0, 1.0));
  }
  check();
}

Progress Progress::part(double from, double to) const {
  return Progress([whole = *this, from, to](double share) { whole.report(from + share * (to - from)); }, stop_);
}

Progress Progress::piece(std::size_t index, std::size_t count) const {
  const double share = 1 / static_cast<double>(count);
  return part(static_cast<double>(index) * share, static_cast<double>(index + 1) * share);
}

}  // namespace fabricsim
