#pragma once

#include <string>

#include "report/report.hpp"

namespace fabricsim {

std::string render_json(const Report& report);

/// A row for each of the JSON's `results` (or `tasks`), or else one row. Nested keys become dotted columns, and text
/// that a spreadsheet would run as a formula gets an apostrophe before it.
std::string render_csv(const Report& report);

}  // namespace fabricsim
