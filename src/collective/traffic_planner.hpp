#pragma once

#include <memory>

#include "collective/traffic.hpp"
#include "fabric/network/hashing/flow_census.hpp"

namespace fabricsim {

/// The link that a load vector strains most.
struct Bottleneck {
  LinkId link = 0;
  Bandwidth rate;  ///< of the phase's bytes, when that link is full
};

/// Whether a collective that runs alone on a hashed network pays for the collisions among its own flows. A lower bound
/// must not, since what a step pays depends on all the flows in it.
enum class Collisions { counted, ignored };

/// Turns collectives into traffic on one fabric. It remembers the rings that it has found, so keep one for each thread.
/// Every call throws an InputError for a group with a failed GPU.
class TrafficPlanner {
 public:
  explicit TrafficPlanner(const Fabric& fabric, Collisions collisions = Collisions::counted);
  TrafficPlanner(TrafficPlanner&& other) noexcept;
  ~TrafficPlanner();

  /// Equal for groups that are placed alike: one's traffic, with its patterns and latencies, then serves the other.
  std::uint64_t shape(Group group);

  /// Chooses what the collective leaves open. Throws an InputError that names the hardware or route that is missing.
  Traffic traffic(Group group, const Collective& collective);

  /// Appends the group's load vector. A link may come more than once; its weights add.
  void add_loads(Group group, Pattern pattern, std::vector<LinkLoad>& loads);

  /// The same, with the bytes that cross each link in place of the time for which they hold it.
  void add_bytes(Group group, Pattern pattern, std::vector<LinkLoad>& loads);

  /// All that `traffic` chooses among, once it has accepted the group and the collective.
  std::vector<Traffic> candidates(Group group, const Collective& collective);

  /// How long the traffic takes with the fabric to itself. Contention only adds to it.
  Seconds lone_time(Group group, const Traffic& traffic);

  Bottleneck bottleneck(Group group, Pattern pattern);

  /// Adds the connections between NICs that the pattern opens.
  void count_flows(Group group, Pattern pattern, FlowCensus& census);

 private:
  class State;
  std::unique_ptr<State> state_;
  Collisions collisions_;
};

/// How long a phase takes when its links give it this rate.
Seconds phase_time(const Phase& phase, Bandwidth link_rate);

}  // namespace fabricsim
