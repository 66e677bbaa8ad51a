#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "report/render/html_renderer.hpp"

namespace fabricsim {

/// Of a command that has run. `words` are the arguments after the program's name.
Provenance provenance_of(const Invocation& invocation, const std::vector<std::string>& words);

}  // namespace fabricsim
