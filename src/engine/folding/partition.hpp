#pragma once

#include <vector>

#include "engine/digest.hpp"

namespace fabricsim {

/// Sorts things into colours, numbered in the order of their first members.
struct Partition {
  static constexpr std::int32_t unused = -1;

  std::vector<std::int32_t> colour;  ///< of each thing
  std::vector<std::int32_t> first;   ///< member of each colour
  std::vector<std::int32_t> members;

  std::size_t count() const { return first.size(); }
};

/// Things with the same digest get the same colour. A digest of 0 is a thing not in use.
Partition partition_by(const std::vector<Digest>& digests);

}  // namespace fabricsim
