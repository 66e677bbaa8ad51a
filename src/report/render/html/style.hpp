#pragma once

#include <string>

namespace fabricsim::html {

/// For light and dark screens, phones and paper.
std::string style_sheet();

/// For a chart in a file of its own, on white.
std::string figure_style_sheet();

}  // namespace fabricsim::html
