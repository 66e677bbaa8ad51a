#pragma once

#include "commands/command.hpp"

namespace fabricsim {

/// Heads the report of a command that simulates jobs with the correction of each job that has one.
void add_correction_notices(Report& report, const Invocation& invocation);

}  // namespace fabricsim
