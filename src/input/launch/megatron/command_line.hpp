#pragma once

#include <span>

#include "input/launch/launched_job.hpp"
#include "input/launch/shell/variables.hpp"

// What the command line of a script says.
namespace fabricsim::launch {

/// Megatron-LM's flags among the words, with their lines in `text`. `loose` gets the unresolved words that are no
/// flag's value.
ToolSettings arguments_in(std::span<const std::string> words, std::string_view text, const std::string& file,
                          shell::Fields& loose);

/// Those of the `#SBATCH` comments.
shell::Fields slurm_options(std::string_view text);

/// The number that ends the value of the last of these options, as in `-N 4`, `--nnodes=4` or `--gres=gpu:8`.
std::optional<Count> option_number(const shell::Fields& words, std::initializer_list<std::string_view> names);

/// From the options of torchrun and Slurm.
void add_gpus(LaunchedJob& job, const shell::Fields& options, shell::Variables& variables);

/// What NCCL's variables say of the network.
void add_environment(LaunchedJob& job, shell::Variables& variables);

}  // namespace fabricsim::launch
