#pragma once

#include <map>
#include <string>

namespace fabricsim {

/// The text of each file of `web/page`, by its name. The build writes this function.
std::map<std::string, std::string> page_files();

}  // namespace fabricsim
