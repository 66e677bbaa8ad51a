#pragma once

#include "report/report.hpp"
#include "study/collective/collective_study.hpp"

namespace fabricsim {

/// The settings that make NCCL run it: "NCCL_ALGO=Ring NCCL_PROTO=LL128". Empty where none do.
std::string nccl_settings(const Alternative& alternative);

/// The sizes at which NCCL's choice is well behind another of its own, with what to set. Nothing if there are none.
void add_better_choices(Report& report, const CollectiveRun& run);

/// A user's algorithm beside each of the built-in ones.
void add_comparison(Report& report, const CollectiveRun& run);

}  // namespace fabricsim
