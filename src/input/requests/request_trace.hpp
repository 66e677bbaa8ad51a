#pragma once

#include "scenario/scenario.hpp"

namespace fabricsim {

/// A CSV file with a header, and a row for each request: its arrival, its input tokens and its output tokens.
/// docs/serving.md lists the names of the columns. Throws an InputError at the line of a bad row.
RequestTrace parse_request_trace(std::string_view text, const std::string& file);

/// Reads the file that `serving.trace` names, if any.
void read_request_trace(Scenario& scenario);

}  // namespace fabricsim
