#include "cli/progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "cli/interrupts.hpp"
#include "core/format.hpp"

namespace fabricsim {
namespace {

constexpr std::chrono::milliseconds first_draw_after{300};
constexpr std::chrono::milliseconds redraw_after{100};
constexpr const char* erase_line = "\r\033[K";

bool errors_go_to_terminal() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

}  // namespace

std::string progress_line(const std::string& label, double share, Seconds elapsed) {
  constexpr std::size_t width = 24;
  constexpr Seconds counted_in_seconds{600};
  std::string bar(static_cast<std::size_t>(share * width), '#');
  bar.resize(width, '-');
  std::string line = fmt::format("{} [{}] {:3.0f}%", label, bar, std::floor(100 * share));
  if (share > 0) {
    const Seconds left = elapsed * (1 - share) / share;
    line += fmt::format(", {} left",
                        left < counted_in_seconds ? fmt::format("{:.0f} s", std::ceil(left.value())) : human(left));
  }
  return line;
}

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)), on_terminal_(errors_go_to_terminal()), next_draw_(start_ + first_draw_after) {}

void ProgressBar::erase() {
  if (drawn_) {
    std::fputs(erase_line, stderr);
    print_on_interrupt(nullptr);
    drawn_ = false;
  }
}

void ProgressBar::show(double share) {
  share_ = std::max(share_, share);
  const Clock::time_point now = Clock::now();
  if (on_terminal_ && now >= next_draw_) {
    const Seconds elapsed(std::chrono::duration<double>(now - start_).count());
    std::fputs((erase_line + progress_line(label_, share_, elapsed)).c_str(), stderr);
    print_on_interrupt(erase_line);
    drawn_ = true;
    next_draw_ = now + redraw_after;
  }
}

}  // namespace fabricsim
