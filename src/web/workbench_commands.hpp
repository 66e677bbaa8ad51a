#pragma once

#include <vector>

#include "commands/command.hpp"

// Commands that only a page has use for. They answer in JSON, and run in a worker as the others do.
namespace fabricsim {

/// The declarations of every key and command, and the presets that each key may name.
Command describe_command();

/// An example or a file as a job to edit: its `yaml`, and the `file` that this stands for.
Command open_command();

/// A job's `yaml` after some changes, with its comments kept.
Command edit_command();

/// By dotted key, the values that are `written` in a job, and those that are `effective` once it is read.
Command values_command();

inline std::vector<Command> workbench_commands() {
  return {describe_command(), open_command(), edit_command(), values_command()};
}

}  // namespace fabricsim
