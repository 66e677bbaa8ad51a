#pragma once

#include <string>

namespace fabricsim::html {

/// For light and dark screens, phones and paper.
std::string style_sheet();

}  // namespace fabricsim::html
