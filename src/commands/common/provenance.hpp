#pragma once

#include "commands/command.hpp"
#include "report/render/html_renderer.hpp"

namespace fabricsim {

/// Of a command that has run.
Provenance provenance_of(const Invocation& invocation);

}  // namespace fabricsim
