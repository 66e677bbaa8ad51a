#pragma once

#include "commands/command.hpp"
#include "report/render/html_renderer.hpp"

namespace fabricsim {

/// The program and its arguments, quoted for a shell.
std::string command_line(const std::vector<std::string>& words);

/// Of a command that has run.
Provenance provenance_of(const Invocation& invocation);

}  // namespace fabricsim
