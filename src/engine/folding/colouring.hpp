#pragma once

#include <vector>

#include "engine/folding/group_traffic.hpp"

namespace fabricsim {

/// Sorts things into colours, numbered in the order of their first members.
struct Partition {
  static constexpr std::int32_t unused = -1;

  std::vector<std::int32_t> colour;  ///< of each thing
  std::vector<std::int32_t> first;   ///< member of each colour
  std::vector<std::int32_t> members;

  std::size_t count() const { return first.size(); }
};

struct Colouring {
  Partition ranks;
  Partition groups;
  Partition links;
};

/// Ranks start out alike if they have the same teams, GPU and speed; groups, the same team and shape; links, the same
/// capacity. Colours are then split until all members of one meet every other colour alike (colour refinement).
/// Max-min sharing and the dependencies treat such members the same, so one can stand for all.
Colouring refined_colouring(const Fabric& fabric, const TaskGraph& graph, const GroupTraffic& traffic);

/// Everything in use has a colour of its own.
Colouring discrete_colouring(const Fabric& fabric, const TaskGraph& graph, const GroupTraffic& traffic);

}  // namespace fabricsim
