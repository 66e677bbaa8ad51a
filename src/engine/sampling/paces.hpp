#pragma once

#include "core/progress.hpp"
#include "engine/sampling/replicas.hpp"

namespace fabricsim {

/// How long each group's collectives take with the fabric to themselves.
class Paces {
 public:
  Paces(const Fabric& fabric, const GroupTraffic& traffic);

  /// For each of its team's collectives.
  std::span<const Seconds> of(std::size_t group) const { return times_[alike_.colour[group]]; }
  /// Equal for groups of a team that take the same times.
  Digest signature(std::size_t group) const { return signatures_[alike_.colour[group]]; }

 private:
  Partition alike_;
  std::vector<std::vector<Seconds>> times_;
  std::vector<Digest> signatures_;
};

}  // namespace fabricsim
