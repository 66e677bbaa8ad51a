#include "report/render/html/scale.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/format.hpp"
#include "report/render/html/markup.hpp"

namespace fabricsim::html {
namespace {

using chart::Measure;

constexpr double most_steps = 6;
constexpr double slack = 1e-9;

struct TickUnit {
  double size = 1;
  std::string_view name;
};

std::vector<TickUnit> tick_units(Measure measure) {
  switch (measure) {
    case Measure::time:
      return {{1e-9, "ns"}, {1e-6, "us"}, {1e-3, "ms"}, {1, "s"}, {hour.value(), "hours"}, {day.value(), "days"}};
    case Measure::size:
      return {{1, "B"}, {0x1p10, "KiB"}, {0x1p20, "MiB"}, {0x1p30, "GiB"}, {0x1p40, "TiB"}};
    case Measure::bandwidth:
      return {{1, "B/s"}, {1e3, "kB/s"}, {1e6, "MB/s"}, {1e9, "GB/s"}, {1e12, "TB/s"}};
    case Measure::flop_rate:
      return {{1, "FLOP/s"}, {1e9, "GFLOP/s"}, {1e12, "TFLOP/s"}, {1e15, "PFLOP/s"}};
    case Measure::share:
      return {{0.01, "%"}};
    case Measure::dollars:
      return {{1, "USD"}, {1e3, "thousand USD"}, {1e6, "million USD"}, {1e9, "billion USD"}};
    case Measure::number:
      break;
  }
  return {{1, ""}, {1e6, "millions"}, {1e9, "billions"}};
}

/// The largest of which `value` holds at least two.
TickUnit tick_unit(Measure measure, double value) {
  const std::vector<TickUnit> units = tick_units(measure);
  return *std::find_if(units.rbegin(), units.rend() - 1, [&](const TickUnit& unit) { return value >= 2 * unit.size; });
}

/// The least of 1, 2 or 5 times a power of ten that is at least `rough`.
double round_step(double rough) {
  const double power = std::pow(10, std::floor(std::log10(rough)));
  for (const double factor : {1.0, 2.0, 5.0}) {
    if (factor * power >= rough * (1 - slack)) {
      return factor * power;
    }
  }
  return 10 * power;
}

}  // namespace

std::string value_text(double value, Measure measure) {
  switch (measure) {
    case Measure::time:
      return human(Seconds(value));
    case Measure::size:
      return human(Bytes(value));
    case Measure::bandwidth:
      return human(Bandwidth(value));
    case Measure::flop_rate:
      return human(FlopRate(value));
    case Measure::share:
      return percent(value);
    case Measure::dollars:
      return "$" + human_count(value);
    case Measure::number:
      break;
  }
  return human(value);
}

Scale::Scale(const chart::Axis& axis, chart::Interval range, bool is_tight)
    : range_(range), is_log_(axis.is_log), label_(axis.label) {
  if (!axis.categories.empty()) {
    fit_categories(axis.categories);
  } else if (is_log_) {
    fit_log(axis.measure);
  } else {
    fit_linear(axis.measure, is_tight);
  }
}

double Scale::operator()(double value) const {
  if (is_log_) {
    return std::log(std::max(value, range_.start) / range_.start) / std::log(range_.end / range_.start);
  }
  return (value - range_.start) / (range_.end - range_.start);
}

void Scale::fit_categories(const std::vector<std::string>& categories) {
  constexpr Count most_labels = 12;
  range_ = {-0.5, static_cast<double>(categories.size()) - 0.5};
  const Count stride = ceil_div(std::ssize(categories), most_labels);
  for (Count index = 0; index < std::ssize(categories); index += stride) {
    ticks_.push_back({(*this)(static_cast<double>(index)), categories[index]});
  }
}

void Scale::fit_linear(Measure measure, bool is_tight) {
  const TickUnit unit = tick_unit(measure, std::max(range_.end, -range_.start));
  if (!(range_.end > range_.start)) {
    range_.end = range_.start + unit.size;
  }
  if (!unit.name.empty()) {
    label_ += fmt::format(" ({})", unit.name);
  }
  const double step = round_step((range_.end - range_.start) / unit.size / most_steps);
  const double stride = step * unit.size;
  if (!is_tight) {
    range_ = {std::floor(range_.start / stride + slack) * stride, std::ceil(range_.end / stride - slack) * stride};
  }
  const int decimals = std::max(0, static_cast<int>(-std::floor(std::log10(step) + slack)));
  const Count last = std::llround(std::floor(range_.end / stride + slack));
  for (Count count = std::llround(std::ceil(range_.start / stride - slack)); count <= last; ++count) {
    const double number = static_cast<double>(count) * step;
    ticks_.push_back({(*this)(number * unit.size),
                      decimals > 0 && count != 0 ? fmt::format("{:.{}f}", number, decimals) : human(number)});
  }
}

void Scale::fit_log(Measure measure) {
  const double base = measure == Measure::size ? 2 : 10;
  const int first = static_cast<int>(std::floor(std::log(range_.start) / std::log(base) + slack));
  const int last = std::max(first + 1, static_cast<int>(std::ceil(std::log(range_.end) / std::log(base) - slack)));
  range_ = {std::pow(base, first), std::pow(base, last)};
  const double rough = (last - first) / most_steps;
  // Steps of 2, 5 or 10 doublings land on whole KiB, MiB and GiB.
  const int step = static_cast<int>(measure == Measure::size ? round_step(std::max(rough, 1.0)) : std::ceil(rough));
  for (int power = first; power <= last; ++power) {
    if (const double value = std::pow(base, power); power % step == 0) {
      ticks_.push_back({(*this)(value), value_text(value, measure)});
    }
  }
  label_ += ", log scale";
}

std::string bottom_axis(const Scale& scale, double top, double bottom) {
  std::string marks;
  for (const auto& [at, text] : scale.ticks()) {
    marks += fmt::format(R"(<line class="grid" x1="{0}" x2="{0}" y1="{1}" y2="{2}"/>)", across(at), top, bottom + 4);
    marks +=
        fmt::format(R"(<text class="tick middle" x="{}" y="{}">{}</text>)", across(at), bottom + 18, escaped(text));
  }
  marks += fmt::format(R"(<line class="axis" x1="0" x2="100%" y1="{0}" y2="{0}"/>)", bottom);
  return marks + fmt::format(R"(<text class="middle" x="50%" y="{}">{}</text>)", bottom + 38, escaped(scale.label()));
}

}  // namespace fabricsim::html
