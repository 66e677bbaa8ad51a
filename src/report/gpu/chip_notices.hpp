#pragma once

#include "gpu/gpu.hpp"
#include "report/report.hpp"

namespace fabricsim {

/// Says which of the GPU's figures are second-hand, and what was assumed beyond its datasheet: in the text, and under
/// `chips`. Adds nothing for a GPU that is well known, or that the report has told of.
void add_chip_notices(Report& report, Gpu gpu);

}  // namespace fabricsim
