#pragma once

#include "input/yaml/tree.hpp"
#include "report/report.hpp"

namespace fabricsim {

/// The same document as JSON. Numbers and flags lose their quotes; quantities keep their units.
Json document_json(const Tree& document);

}  // namespace fabricsim
