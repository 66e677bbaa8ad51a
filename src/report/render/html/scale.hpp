#pragma once

#include <string>
#include <vector>

#include "report/chart.hpp"

namespace fabricsim::html {

/// With its unit.
std::string value_text(double value, chart::Measure measure);

/// Places values along an axis, with few enough round ticks for a phone.
class Scale {
 public:
  struct Tick {
    double at = 0;  ///< from 0 to 1
    std::string text;
  };

  /// Widens the range to the next ticks, unless `is_tight`. A log scale's range must be above zero.
  Scale(const chart::Axis& axis, chart::Interval range, bool is_tight = false);

  /// From 0 to 1.
  double operator()(double value) const;

  const std::vector<Tick>& ticks() const { return ticks_; }
  /// With the unit of the ticks, where they do not show it.
  const std::string& label() const { return label_; }

 private:
  void fit_categories(const std::vector<std::string>& categories);
  void fit_linear(chart::Measure measure, bool is_tight);
  void fit_log(chart::Measure measure);

  chart::Interval range_;
  bool is_log_;
  std::string label_;
  std::vector<Tick> ticks_;
};

/// The pixels that `bottom_axis` takes below the plot.
inline constexpr double axis_height = 44;

/// Ticks and a label under `bottom`, with grid lines that rise to `top`.
std::string bottom_axis(const Scale& scale, double top, double bottom);

}  // namespace fabricsim::html
