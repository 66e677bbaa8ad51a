#include <algorithm>
#include <array>

#include "fabric/node/node.hpp"

namespace fabricsim {
namespace {

// The hybrid cube mesh is two rings that share no link. A GPU's links go round them evenly, and a spare two, as on
// the V100, double the first ring.
constexpr std::array<std::array<int, 8>, 2> cube_rings{{{0, 3, 2, 1, 5, 6, 7, 4}, {0, 1, 3, 7, 5, 4, 6, 2}}};

int cube_links(int a, int b, int ports) {
  for (std::size_t ring = 0; ring < cube_rings.size(); ++ring) {
    const auto& order = cube_rings[ring];
    const auto apart = std::abs(std::ranges::find(order, a) - std::ranges::find(order, b));
    if (apart == 1 || apart == 7) {
      return ports / 4 + (ring == 0 ? ports % 4 / 2 : 0);
    }
  }
  return 0;
}

int links_between(const Node& node, int a, int b) {
  const int ports = node.gpu.nvlink.links - node.host_nvlinks;
  switch (*node.interconnect) {
    case Interconnect::cube_mesh:
      return cube_links(a, b, ports);
    case Interconnect::nvlink_mesh:
      return ports / (node.gpus - 1);
    case Interconnect::nvlink_pairs:
      return a / 2 == b / 2 ? ports : 0;
    case Interconnect::nvlink_matrix:
      return node.nvlink_matrix[a][b];
    default:
      return 0;
  }
}

/// The switches from which no other hangs, or without any, the sockets.
std::vector<PcieSlot> outermost_slots(const Pcie& pcie) {
  std::vector<PcieSlot> slots;
  for (int index = 0; index < std::ssize(pcie.switches); ++index) {
    if (std::ranges::none_of(pcie.switches, [&](const PcieSlot& other) { return other.pcie_switch == index; })) {
      slots.push_back({.pcie_switch = index});
    }
  }
  for (int socket = 0; pcie.switches.empty() && socket < *pcie.sockets; ++socket) {
    slots.push_back({.socket = socket});
  }
  return slots;
}

std::vector<PcieSlot> spread_over(const std::vector<PcieSlot>& slots, int devices) {
  std::vector<PcieSlot> placed;
  placed.reserve(devices);
  for (int device = 0; device < devices; ++device) {
    placed.push_back(slots[device * slots.size() / devices]);
  }
  return placed;
}

}  // namespace

NvlinkMatrix direct_links(const Node& node) {
  NvlinkMatrix matrix(node.gpus, std::vector<int>(node.gpus));
  for (int a = 0; a < node.gpus; ++a) {
    for (int b = 0; b < node.gpus; ++b) {
      matrix[a][b] = a == b ? 0 : links_between(node, a, b);
    }
  }
  return matrix;
}

Pcie laid_out_pcie(const Node& node) {
  Pcie pcie = node.pcie;
  if (pcie.switches.empty() && *pcie.gpus_per_switch > 0) {
    pcie.switches = spread_over(outermost_slots(pcie), static_cast<int>(ceil_div(node.gpus, *pcie.gpus_per_switch)));
  }
  if (pcie.gpus.empty()) {
    pcie.gpus = spread_over(outermost_slots(pcie), node.gpus);
  }
  if (pcie.nics.empty()) {
    pcie.nics = spread_over(pcie.gpus, *node.nics);
    for (PcieSlot& slot : pcie.nics) {
      slot.lanes = PcieSlot{}.lanes;
    }
  }
  return pcie;
}

}  // namespace fabricsim
