#include <algorithm>
#include <numeric>

#include "collective/planes.hpp"
#include "fabric/network/link_sums.hpp"

// The part of LoadWriter that joins NICs on different planes.
namespace fabricsim {
namespace {

/// A gate of the node on the plane of NIC `like`: that same NIC's if it can be, and at `gpu` if it can be.
std::optional<Gate> gate_on_plane(const Placement& placement, int node, int like, int gpu) {
  const Fabric& fabric = placement.fabric();
  const int nics = fabric.wiring(fabric.place(node).kind).nics();
  for (int turn = 0; turn < nics; ++turn) {
    const int nic = (like + turn) % nics;
    if (fabric.topology().plane_of(nic) == fabric.topology().plane_of(like)) {
      if (const std::optional<Gate> gate = gate_of(placement, {node, nic}, gpu)) {
        return gate;
      }
    }
  }
  return std::nullopt;
}

}  // namespace

void LoadWriter::connect_within_planes(double weight) {
  for (Exit& exit : exits_) {
    for (Exit& entry : entries_) {
      const double share = std::min(exit.share, entry.share);
      if (share > 0 && topology_.plane_of(exit.nic.index) == topology_.plane_of(entry.nic.index)) {
        connect(exit.nic, entry.nic, share * weight);
        exit.share -= share;
        entry.share -= share;
      }
    }
  }
}

void LoadWriter::connect_across_planes(const Exit& from, const Exit& to, double weight) {
  // As with PXN, the sender crosses to the receiver's rail if it can.
  std::vector<int> rails(2 + most_nics(placement_.fabric().cluster()));
  std::iota(rails.begin(), rails.end(), -2);
  rails[0] = to.nic.index;
  rails[1] = from.nic.index;
  for (const int rail : rails) {
    const std::optional<Gate> out = gate_on_plane(placement_, from.nic.node, rail, from.gpu);
    const std::optional<Gate> in = gate_on_plane(placement_, to.nic.node, rail, to.gpu);
    if (out && in) {
      move_to_gate(from, *out, true, weight);
      move_to_gate(to, *in, false, weight);
      connect({from.nic.node, out->nic}, {to.nic.node, in->nic}, weight);
      return;
    }
  }
  throw InputError(
      "cluster.degraded",
      fmt::format("nodes {} and {} have no plane left in common; leave one of them out", from.nic.node, to.nic.node));
}

void LoadWriter::move_to_gate(const Exit& planned, Gate gate, bool is_outward, double weight) {
  if (gate.nic == planned.nic.index) {
    return;
  }
  const NodePlace& place = placement_.fabric().place(planned.nic.node);
  const NodeWiring& wiring = placement_.fabric().wiring(place.kind);
  const auto way = [&](Gate one) {
    return is_outward ? wiring.route_to_nic(one.gpu, one.nic) : wiring.route_from_nic(one.nic, one.gpu);
  };
  const Gate own = gate_of(placement_, planned.nic, planned.gpu).value_or(gate);
  const Host host{planned.nic.node};
  add(host, way(gate), weight);
  if (own.gpu != gate.gpu) {
    add(host, is_outward ? wiring.relayed_route(own.gpu, gate.gpu) : wiring.relayed_route(gate.gpu, own.gpu), weight);
  }
  for (const LinkLoad& load : way(own)) {
    taken_back_.push_back({place.first_link + load.link, -load.weight * weight});
  }
}

void LoadWriter::take_back(std::size_t first_load) {
  LinkSums& sums = LinkSums::borrow();
  for (const LinkLoad& load : std::span(*loads_).subspan(first_load)) {
    sums.add(load.link, load.weight);
  }
  sums.add(taken_back_);
  loads_->resize(first_load);
  sums.append_to(routed_);
  add_routed();
}

}  // namespace fabricsim
