// Routes go along x, then y, then z, each the shorter way round, or half each way. Around a failed router they take
// the longer way, or the axes in another order.
#include <algorithm>
#include <map>
#include <numeric>

#include "fabric/network/joined_sets.hpp"
#include "fabric/network/link_sums.hpp"
#include "fabric/network/topologies/torus/torus.hpp"

namespace fabricsim {

/// Backward for negative `hops`. Adds nothing, and is false, if a failed router stands in the way.
bool Torus::walk(int from, std::size_t axis, int hops, double weight, Route& loads) const {
  const Axis& line = axes_[axis];
  const std::size_t before = loads.size();
  const int first = line.position(from) + std::min(hops, 0) + line.size;
  for (int hop = 0; hop < std::abs(hops); ++hop) {
    const int bundle = bundle_of(line.moved_to(from, (first + hop) % line.size), axis);
    if (links()[bundle].speed <= 0) {
      loads.resize(before);
      return false;
    }
    loads.push_back({hops > 0 ? links().links_of(bundle).out : links().links_of(bundle).in, weight});
  }
  return true;
}

bool Torus::leg(int from, std::size_t axis, int target, double weight, Route& loads) const {
  const int size = axes_[axis].size;
  const int forward = (target - axes_[axis].position(from) + size) % size;
  const std::size_t before = loads.size();
  if (2 * forward == size && walk(from, axis, forward, weight / 2, loads) &&
      walk(from, axis, -forward, weight / 2, loads)) {
    return true;
  }
  loads.resize(before);
  const bool is_nearer = 2 * forward <= size;
  return walk(from, axis, is_nearer ? forward : forward - size, weight, loads) ||
         walk(from, axis, is_nearer ? forward - size : forward, weight, loads);
}

void Torus::route(Access from, Access to, double weight, Route& loads) const {
  const std::size_t before = loads.size();
  std::array<std::size_t, 3> all_axes{0, 1, 2};
  const std::span order(all_axes.data(), axes_.size());
  for (bool has_order = true; has_order; has_order = std::ranges::next_permutation(order).found) {
    int at = from;
    for (const std::size_t axis : order) {
      const int target = axes_[axis].position(to);
      if (!leg(at, axis, target, weight, loads)) {
        break;
      }
      at = axes_[axis].moved_to(at, target);
    }
    if (at == to) {
      return;
    }
    loads.resize(before);
  }
  throw InputError("cluster.degraded",
                   fmt::format("failed routers block every route along the axes from node {} to node {}; leave one of "
                               "the two out",
                               from, to));
}

/// One ring would use one of a node's links. So, as XLA does, rings run both ways along every axis on which a node has
/// company, each with its share of the bytes. That needs the nodes to hang together by such lines.
bool Torus::ring(std::span<const int> nodes, double weight, Route& loads) const {
  std::vector<std::pair<std::size_t, std::size_t>> edges;
  std::vector<int> rings(nodes.size());
  JoinedSets sets(nodes.size());
  std::vector<std::size_t> order(nodes.size());
  std::iota(order.begin(), order.end(), 0);
  for (const Axis& axis : axes_) {
    const auto line_of = [&](std::size_t member) { return axis.moved_to(nodes[member], 0); };
    std::ranges::sort(order, {}, [&](std::size_t member) { return std::pair(line_of(member), nodes[member]); });
    for (std::size_t index = 0, first = 0; index < order.size(); ++index) {
      const bool is_last = index + 1 == order.size() || line_of(order[index + 1]) != line_of(order[index]);
      if (const std::size_t next = is_last ? first : index + 1; next != index) {
        edges.emplace_back(order[index], order[next]);
        sets.join(order[index], order[next]);
        rings[order[index]] += 2;
      }
      first = is_last ? index + 1 : first;
    }
  }
  if (sets.count() > 1) {
    return false;
  }
  for (const auto& [from, to] : edges) {
    const double share = weight / std::max(rings[from], rings[to]);
    route(nodes[from], nodes[to], share, loads);
    route(nodes[to], nodes[from], share, loads);
  }
  return true;
}

void Torus::all_to_all(std::span<const Endpoint> endpoints, double weight, Route& loads) const {
  LinkSums& sums = LinkSums::borrow();
  Route legs;
  // With no router failed, a byte's leg along an axis follows from where its sender stands on this axis and the later
  // ones, and its receiver on this axis and the earlier ones. So those that agree in that are taken together.
  const auto add_pairs = [&](std::span<const Endpoint> members, double factor) {
    for (std::size_t axis = 0; axis < (failed_.empty() ? axes_.size() : 1); ++axis) {
      const int below = failed_.empty() ? axes_[axis].stride : 1;
      const int through = failed_.empty() ? below * axes_[axis].size : places_;
      std::map<int, double> senders;
      std::map<int, double> receivers;
      for (const Endpoint& member : members) {
        senders[member.access / below * below] += member.sends * factor;
        receivers[member.access % through] += member.receives;
      }
      for (const auto& [from, sends] : senders) {
        legs.clear();
        for (const auto& [to, receives] : receivers) {
          route(from + to % below, from / through * through + to, sends * receives, legs);
        }
        sums.add(legs);
      }
    }
  };
  add_pairs(endpoints, weight);
  for (const std::span<const Endpoint> island : islands_of(endpoints)) {
    if (island.front().access != island.back().access) {
      add_pairs(island, -weight);
    }
  }
  sums.append_to(loads);
}

Way Torus::longest_way(std::span<const int> nodes, bool /*changes_rail*/) const {
  int most = 0;
  int previous = nodes.back();
  for (const int node : nodes) {
    int hops = 0;
    for (const Axis& axis : axes_) {
      const int apart = std::abs(axis.position(node) - axis.position(previous));
      hops += std::min(apart, axis.size - apart);
    }
    most = std::max(most, hops);
    previous = node;
  }
  return {most + 1, router_latency_ * (most + 1)};
}

}  // namespace fabricsim
