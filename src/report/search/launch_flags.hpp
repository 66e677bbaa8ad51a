#pragma once

#include "core/enum_names.hpp"
#include "report/report.hpp"
#include "study/simulate.hpp"

namespace fabricsim {

enum class LaunchTarget { megatron, torchtitan };
constexpr auto names_of(LaunchTarget /*tag*/) { return std::array{"megatron", "torchtitan"}; }

struct LaunchFlags {
  Listing listing;
  std::vector<std::string> cautions;  ///< what the settings cannot express
};

/// The settings that give a job's layout: Megatron-LM's flags, or sections of torchtitan's TOML file.
/// Those of the model, the data and the optimizer are the user's.
LaunchFlags launch_flags(LaunchTarget target, const Model& model, const JobResult& job);

/// Adds them as a listing and as `launch`, with their cautions.
void add_launch_flags(Report& report, LaunchTarget target, const Model& model, const JobResult& job);

}  // namespace fabricsim
