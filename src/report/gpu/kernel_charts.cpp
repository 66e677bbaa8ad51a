#include "report/gpu/kernel_charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/format.hpp"

namespace fabricsim::chart {
namespace {

constexpr std::size_t most_named_kernels = 8;

bool is_on_roofline(const KernelEstimate& estimate) { return estimate.flops > Flops{} && estimate.bytes > Bytes{}; }

double intensity_of(const KernelEstimate& estimate) { return (estimate.flops / estimate.bytes).value(); }

/// With spaces, so that it wraps on a phone.
std::string spaced(const std::string& spec) { return join(split(join(split(spec, ':'), ": "), ','), ", "); }

Series kernel_series(const std::vector<TimedKernel>& kernels, std::size_t index) {
  return kernels.size() > most_named_kernels ? Series{"kernels"} : Series{spaced(kernels[index].spec), nth_hue(index)};
}

/// Precisions whose peaks are too close for two labels share the higher roof.
std::map<FlopRate, std::vector<std::string>, std::greater<>> roofs_of(const Gpu& gpu) {
  std::vector<Precision> known = precisions(gpu);
  std::ranges::stable_sort(known, std::greater<>(), [&](Precision one) { return peak_flops(gpu, one); });
  std::map<FlopRate, std::vector<std::string>, std::greater<>> roofs;
  for (const Precision precision : known) {
    const FlopRate peak = peak_flops(gpu, precision);
    const bool is_close = !roofs.empty() && peak > 0.9 * roofs.rbegin()->first;
    roofs[is_close ? roofs.rbegin()->first : peak].emplace_back(name_of(precision));
  }
  return roofs;
}

Chart roofline_chart(const Gpu& gpu, const std::vector<TimedKernel>& kernels) {
  const double bandwidth = gpu.memory.bandwidth.value();
  const auto roofs = roofs_of(gpu);
  Interval range{1, 10'000};
  for (const auto& [peak, names] : roofs) {
    range = {std::min(range.start, peak.value() / bandwidth / 2), std::max(range.end, 4 * peak.value() / bandwidth)};
  }
  std::string note =
      "No kernel rises above the slope of the memory's bandwidth or the dense peak of its precision, unless a cache or "
      "sparsity helps it.";
  for (const TimedKernel& kernel : kernels) {
    if (is_on_roofline(kernel.estimate)) {
      range = {std::min(range.start, intensity_of(kernel.estimate)),
               std::max(range.end, intensity_of(kernel.estimate))};
    }
  }
  if (!std::ranges::all_of(kernels, is_on_roofline, &TimedKernel::estimate)) {
    note += " A kernel that does no math has no place here.";
  }
  range = {std::pow(10, std::floor(std::log10(range.start))), std::pow(10, std::ceil(std::log10(range.end)))};

  Lines lines{{"Intensity (FLOP per byte)", Measure::number, true}, {"Math rate", Measure::flop_rate, true}};
  for (const auto& [peak, names] : roofs) {
    const std::string label = join(names, ", ");
    const Point ridge{peak.value() / bandwidth, peak.value(),
                      fmt::format("{}: {} from {} FLOP per byte", label, human(peak), human(peak.value() / bandwidth))};
    lines.lines.push_back({{"the GPU's limits", Hue::slate},
                           Stroke::solid,
                           {{range.start, range.start * bandwidth}, ridge, {range.end, peak.value(), "", label}}});
  }
  for (std::size_t index = 0; index < kernels.size(); ++index) {
    if (const auto& [spec, estimate] = kernels[index]; is_on_roofline(estimate)) {
      const FlopRate rate = estimate.flops / estimate.time;
      const std::string tip = fmt::format("{}: {} at {} FLOP per byte, in {}", spec, human(rate),
                                          human(intensity_of(estimate)), human(estimate.time));
      lines.lines.push_back(
          {kernel_series(kernels, index), Stroke::dots, {{intensity_of(estimate), rate.value(), tip}}});
    }
  }
  return {"The roofline of " + gpu.name, note, lines};
}

Chart memory_traffic_chart(const Gpu& gpu, const std::vector<TimedKernel>& kernels) {
  constexpr std::size_t most_bars = 32;
  Bars bars{.axis = {"Bandwidth", Measure::bandwidth},
            .limit_name = "the memory's peak, " + human(gpu.memory.bandwidth)};
  for (std::size_t index = 0; index < std::min(kernels.size(), most_bars); ++index) {
    const auto& [spec, estimate] = kernels[index];
    const Bandwidth rate = estimate.bytes / estimate.time;
    bars.bars.push_back({spaced(spec),
                         human(rate),
                         {{{"", kernel_series(kernels, index).hue}, rate.value()}},
                         gpu.memory.bandwidth.value()});
  }
  return {"Memory traffic", kernels.size() > most_bars ? fmt::format("The first {} kernels.", most_bars) : "", bars};
}

}  // namespace

std::vector<Chart> kernel_charts(const Gpu& gpu, const std::vector<TimedKernel>& kernels) {
  std::vector<Chart> charts{roofline_chart(gpu, kernels), memory_traffic_chart(gpu, kernels)};
  if (std::ranges::none_of(kernels, is_on_roofline, &TimedKernel::estimate)) {
    std::ranges::reverse(charts);
  }
  return charts;
}

}  // namespace fabricsim::chart
