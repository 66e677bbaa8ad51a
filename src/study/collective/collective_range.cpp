#include "study/collective/collective_range.hpp"

#include <algorithm>

namespace fabricsim {
namespace {

bool knows_its_staging(const Cluster& cluster) {
  const auto is_stated = [](const NodeGroup& group) { return group.node.pcie.staging_rate.has_value(); };
  return std::ranges::all_of(node_groups(cluster), is_stated);
}

/// Of the slowest way that the group's bytes take.
const Spread& bulk_spread(const Cluster& cluster, const Profile& group) {
  const SiteSpreads& spreads = cluster.links.ranges;
  if (group.islands > 1 && group.thread_rate) {
    return spreads.sockets;
  }
  if (group.is_staged && group.inside_rate <= 2 * group.network_rate && !knows_its_staging(cluster)) {
    return spreads.staging;
  }
  if (!group.on_nvlink) {
    return spreads.pcie;
  }
  return group.islands > 1 ? spreads.network : spreads.nvlink;
}

}  // namespace

TimeRange collective_range(const Cluster& cluster, const Profile& group, Seconds time, Seconds bulk) {
  const Spread& of_bulk = bulk_spread(cluster, group);
  const Spread& of_rest = group.islands > 1 ? cluster.links.ranges.network_latency : cluster.links.ranges.node_latency;
  bulk = std::min(bulk, time);
  return {bulk * of_bulk.low + (time - bulk) * of_rest.low, bulk * of_bulk.high + (time - bulk) * of_rest.high};
}

}  // namespace fabricsim
