#include "fabric/job_placement.hpp"

#include <cctype>

#include "core/error.hpp"
#include "core/parse.hpp"
#include "core/text.hpp"

namespace fabricsim {

JobPlacement parse_placement(std::string_view text) {
  if (same_name(text, "packed")) {
    return {};
  }
  if (same_name(text, "scattered")) {
    return {JobPlacement::Kind::scattered};
  }
  if (text.empty() || std::isdigit(static_cast<unsigned char>(text.front())) == 0) {
    throw InputError("placement",
                     in_quotes(text) + " is no placement; use packed, scattered, or nodes such as 0,4,1,5");
  }
  try {
    return {JobPlacement::Kind::listed, parse_index_list(text).indices};
  } catch (const InputError& error) {
    throw InputError("placement", error.problem());
  }
}

}  // namespace fabricsim
