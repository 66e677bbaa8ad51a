#pragma once

#include <string>

#include "report/report.hpp"

namespace fabricsim {

/// Whether the column is aligned to the right.
bool is_numeric_column(const Table& table, std::size_t column);

/// For a terminal: aligned, wrapped, and with no control character of the user's. `colour` adds ANSI codes.
std::string render_text(const Report& report, bool colour = false);

}  // namespace fabricsim
