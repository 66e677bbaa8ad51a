#pragma once

#include <string>
#include <vector>

#include "study/analysis/breakdown.hpp"

namespace fabricsim {

/// One kind of collective in a step: a purpose, an operation and a size of group. The size, algorithm and protocol are
/// those of the calls that took the most time.
struct CollectiveUse {
  Part part = Part::communication;
  Operation operation = Operation::all_reduce;
  int ranks = 0;
  Bytes size;
  Algorithm algorithm = Algorithm::ring;
  Protocol protocol = Protocol::simple;
  Count calls = 0;          ///< by each group of the team that spends longest in them
  Seconds time;             ///< of those calls together, hidden or not
  Bandwidth bus_bandwidth;  ///< over those calls, with whatever contention they met
};

/// Those that took longest come first.
std::vector<CollectiveUse> collectives_used(const TaskGraph& graph, const Timeline& timeline, TaskRange tasks);

/// The busiest link of one kind.
struct BusyLink {
  std::string kind;
  std::string name;
  Bytes bytes;
  double utilisation = 0;  ///< over the whole step
};

/// Busiest first. Links that can never fill are left out.
std::vector<BusyLink> busiest_links(const Fabric& fabric, const TaskGraph& graph, const Timeline& timeline);

}  // namespace fabricsim
