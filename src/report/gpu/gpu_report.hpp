#pragma once

#include "gpu/gpu.hpp"
#include "report/report.hpp"

namespace fabricsim {

/// One GPU's description, and the figures that follow from it.
Report gpu_report(const Gpu& gpu);

/// One line for each GPU.
Report gpu_catalog_report(const std::vector<Gpu>& gpus);

}  // namespace fabricsim
