#pragma once

#include "input/launch/launched_job.hpp"

// Megatron-LM's arguments, by the names that its log prints. The defaults are those of release 0.20.
namespace fabricsim::launch {

/// All but the count of GPUs, and the list of what is not modelled.
LaunchedJob megatron_job(ToolSettings& arguments, bool is_encoder);

void add_megatron_model(LaunchedJob& job, ToolSettings& arguments, bool is_encoder);
/// How many layers there are, and what each is.
void add_megatron_layers(LaunchedJob& job, ToolSettings& arguments);
void add_megatron_stages(LaunchedJob& job, ToolSettings& arguments);
void add_megatron_recipe(LaunchedJob& job, ToolSettings& arguments);

/// Of all the arguments that a log prints, those that change time or memory, are not modelled, and are not at their
/// defaults.
std::vector<std::string> unmodelled_in_log(const ToolSettings& arguments);
/// Of the flags in a script, all that are not modelled and not known to be harmless.
std::vector<std::string> unmodelled_in_script(const ToolSettings& arguments);

/// The letters of a pattern such as `[0]*3+[1]*58` or `Et*3|(tt|)*29,m|L`, with its repeats written out.
std::string expanded_pattern(ToolSettings& arguments, const std::string& name);

}  // namespace fabricsim::launch
