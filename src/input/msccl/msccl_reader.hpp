#pragma once

#include <string>
#include <string_view>

#include "workload/msccl/msccl_program.hpp"

namespace fabricsim::msccl {

/// Reads the XML that msccl-tools writes and that MSCCL and RCCL load. Every index of the result is in range; whether
/// it ends, and with the right result, is for `check_program` to say.
Program parse_program(std::string_view text, const std::string& file);

}  // namespace fabricsim::msccl
