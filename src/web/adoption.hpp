#pragma once

#include <string>

#include "input/catalog.hpp"
#include "report/report.hpp"

namespace fabricsim {

/// Changes the document of the job in `file` so that simulating it gives `row`, which is one of the `results` in the
/// JSON of a study of that job.
void adopt_row(Tree& document, const Json& row, const Catalog& catalog, const std::string& file);

}  // namespace fabricsim
