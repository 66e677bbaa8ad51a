#pragma once

#include "gpu/gpu.hpp"
#include "report/chart.hpp"

namespace fabricsim::chart {

/// Large GEMMs against the peak: of one GPU at each precision, or of several at their usual one.
std::vector<Chart> gpu_charts(const std::vector<Gpu>& gpus);

}  // namespace fabricsim::chart
