#include "core/format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>

namespace fabricsim {
namespace {

/// In the largest unit that keeps the number at 1 or more; each unit is `step` times the one before.
std::string in_best_unit(double number, double step, std::initializer_list<std::string_view> units) {
  const auto* unit = units.begin();
  for (; unit + 1 != units.end() && std::abs(number) >= step - 0.5; ++unit) {
    number /= step;
  }
  return unit->empty() ? human(number) : fmt::format("{} {}", human(number), *unit);
}

}  // namespace

std::string human(double number) {
  const double size = std::abs(number);
  if (size >= 99.95 && size < 1e15) {
    return with_commas(std::llround(number));
  }
  return fmt::format("{:.3g}", number);
}

std::string human(Bytes size) { return in_best_unit(size.value(), 1024, {"B", "KiB", "MiB", "GiB", "TiB", "PiB"}); }

std::string human(Seconds time) {
  constexpr Seconds minute{60};
  if (time >= 2 * day) {
    return human(time / day) + " days";
  }
  if (time >= 2 * hour) {
    return human(time / hour) + " h";
  }
  if (time >= 10 * minute) {
    return human(time / minute) + " min";
  }
  return time == Seconds{} ? "0 s" : in_best_unit(time.value() * 1e9, 1000, {"ns", "us", "ms", "s"});
}

std::string human(Bandwidth rate) {
  return in_best_unit(rate.value(), 1000, {"B/s", "kB/s", "MB/s", "GB/s", "TB/s", "PB/s"});
}

std::string human(Flops work) {
  return in_best_unit(work.value(), 1000, {"FLOP", "kFLOP", "MFLOP", "GFLOP", "TFLOP", "PFLOP", "EFLOP", "ZFLOP"});
}

std::string human(FlopRate rate) { return human(rate * Seconds(1)) + "/s"; }

std::string human(Hertz clock) { return in_best_unit(clock.value(), 1000, {"Hz", "kHz", "MHz", "GHz"}); }

std::string human(Watts power) { return in_best_unit(power.value(), 1000, {"W", "kW", "MW", "GW"}); }

std::string human(Joules energy) {
  return in_best_unit((energy / hour).value(), 1000, {"Wh", "kWh", "MWh", "GWh", "TWh"});
}

std::string human_count(double count) { return in_best_unit(count, 1000, {"", "k", "M", "B", "T"}); }

std::string with_commas(Count count) {
  std::string digits = std::to_string(count);
  const std::size_t sign = count < 0 ? 1 : 0;
  for (std::size_t end = digits.size(); end > sign + 3; end -= 3) {
    digits.insert(end - 3, ",");
  }
  return digits;
}

std::string percent(double fraction) { return fmt::format("{:.1f}%", 100 * fraction); }

std::string counted(Count count, std::string_view noun) {
  const bool hisses = noun.ends_with("ch") || noun.ends_with("ss");
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : (hisses ? "es" : "s"));
}

std::string share_bar(double share) {
  constexpr double full_width = 40;
  std::string bar(std::lround(std::clamp(share, 0.0, 1.0) * full_width), '#');
  return bar;
}

}  // namespace fabricsim
