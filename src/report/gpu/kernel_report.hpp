#pragma once

#include "gpu/kernels/estimate.hpp"
#include "report/report.hpp"

namespace fabricsim {

struct TimedKernel {
  std::string spec;
  KernelEstimate estimate;
};

/// Each kernel's time, and why it takes that long.
Report kernel_report(const Gpu& gpu, const std::vector<TimedKernel>& kernels);

}  // namespace fabricsim
