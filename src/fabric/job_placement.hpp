#pragma once

#include <string_view>
#include <vector>

namespace fabricsim {

/// Which nodes a scheduler gives a job, and in what order.
struct JobPlacement {
  enum class Kind { packed, scattered, listed };

  Kind kind = Kind::packed;
  std::vector<int> nodes;  ///< if listed
};

/// "packed", "scattered", or nodes in the order of the ranks: "0,4,1,5".
JobPlacement parse_placement(std::string_view text);

}  // namespace fabricsim
