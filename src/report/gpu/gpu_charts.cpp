#include "report/gpu/gpu_charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/format.hpp"
#include "gpu/datasheet.hpp"

namespace fabricsim::chart {

std::vector<Chart> gpu_charts(const std::vector<Gpu>& gpus) {
  Bars bars{.axis = {"Dense rate", Measure::flop_rate},
            .limit_name = "the datasheet's peak",
            .range_name = "range, where no kernel's time is published"};
  for (const Gpu& gpu : gpus) {
    for (const Precision precision : gpus.size() == 1 ? precisions(gpu) : std::vector{usual_precision(gpu)}) {
      const FlopRate rate = large_gemm_rate(gpu, precision);
      const double peak = peak_flops(gpu, precision).value();
      const std::string label = fmt::format(
          "{}{}, {}", gpu.name, gpu.evidence.second_hand.empty() ? "" : " (second-hand)", name_of(precision));
      Bar& bar = bars.bars.emplace_back(Bar{label, human(rate), {{{}, rate.value()}}, peak});
      if (const double factor = std::exp(gpu.evidence.spread); factor > 1) {
        bar.range = {rate.value() / factor, std::min(peak, rate.value() * factor)};
      }
    }
  }
  std::ranges::stable_sort(bars.bars, std::greater<>(), [](const Bar& bar) { return bar.segments.front().value; });
  return {{"What large GEMMs sustain", "At the clock that the power limit allows.", bars}};
}

}  // namespace fabricsim::chart
