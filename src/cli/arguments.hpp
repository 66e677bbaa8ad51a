#pragma once

#include <string>
#include <vector>

#include "commands/command.hpp"

namespace fabricsim {

/// What the user asked for: a command with its arguments, or else some help to print.
struct CommandLine {
  const Command* command = nullptr;
  Arguments arguments;
  std::string help;
};

/// Those of every front, and those that only a terminal needs.
std::vector<Command> terminal_commands();
Command completion_command();
/// It serves until a signal ends the program, and so has no result to print.
Command ui_command();

/// A command's own options, and those that every command takes.
std::vector<Option> options_of(const Command& command);

/// `words` are the arguments after the program's name.
CommandLine parse_arguments(const std::vector<Command>& commands, std::vector<std::string> words);

}  // namespace fabricsim
