#pragma once

#include "input/launch/launched_job.hpp"

namespace fabricsim::launch {

/// `named_parts` lists the modules of each chunk, and may be null.
void add_titan_pipeline(LaunchedJob& job, ToolSettings& settings, const Tree* named_parts);

}  // namespace fabricsim::launch
