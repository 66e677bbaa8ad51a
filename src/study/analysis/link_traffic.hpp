#pragma once

#include <vector>

#include "engine/folding/group_traffic.hpp"
#include "graph/timeline.hpp"

namespace fabricsim {

/// What a link carries from this time on.
struct LinkRate {
  Seconds time;
  Bandwidth rate;
};

/// What crossed every link in a run, including the links that the engine left out because they never fill.
/// It refers to its arguments.
class LinkTraffic {
 public:
  LinkTraffic(const Fabric& fabric, const TaskGraph& graph, const Timeline& timeline);

  Bytes bytes(LinkId link) const { return carried_[link]; }
  /// The share of the whole run for which traffic holds the link.
  double load(LinkId link) const;
  /// The one with the highest load of each kind that carries anything.
  std::vector<LinkId> busiest_of_each_kind() const;

  /// Each collective's bytes are spread evenly over its time; what would exceed the capacity moves later. Changes come
  /// at least `resolution` apart, and the last is to zero.
  std::vector<LinkRate> rate_over_time(LinkId link, Seconds resolution) const;

 private:
  /// For each work and lane, what one task puts on the link.
  std::vector<std::vector<Bytes>> task_bytes(LinkId link) const;

  const Fabric& fabric_;
  const TaskGraph& graph_;
  const Timeline& timeline_;
  GroupTraffic traffic_;
  std::vector<Bytes> held_;  ///< what each link could carry in the time for which traffic holds it
  std::vector<Bytes> carried_;
};

}  // namespace fabricsim
