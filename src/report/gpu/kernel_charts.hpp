#pragma once

#include "report/chart.hpp"
#include "report/gpu/kernel_report.hpp"

namespace fabricsim::chart {

/// The roofline, and each kernel's memory traffic against the GPU's bandwidth.
std::vector<Chart> kernel_charts(const Gpu& gpu, const std::vector<TimedKernel>& kernels);

}  // namespace fabricsim::chart
