#pragma once

#include <string_view>
#include <vector>

#include "commands/command.hpp"

// What a front calls.
namespace fabricsim {

/// In the order of the help.
const std::vector<Command>& all_commands();

/// Throws an InputError if there is none.
const Command& command_named(const std::vector<Command>& commands, std::string_view name);

/// Writes no file and prints nothing. Throws an InputError that names its file and line, or `Cancelled`.
/// Threads may call it at once.
Report run_command(const Command& command, Arguments arguments, const Context& context);

}  // namespace fabricsim
