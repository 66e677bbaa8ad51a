#pragma once

#include <utility>
#include <vector>

#include "fabric/cluster.hpp"

// What a builder changes in a node around another chip, or around a link that is not worth having.
namespace fabricsim {

/// How the GPUs of a server reach each other.
enum class PeerWay { own, pcie, network };
constexpr auto names_of(PeerWay /*tag*/) { return std::array{"own", "pcie", "network"}; }

/// The GPUs have none, and share PCIe switches.
Cluster without_nvlink(Cluster cluster);

/// Whether it is so slow that the GPUs may do better without.
bool has_weak_nvlink(const Cluster& cluster);

/// The same GPUs on PCIe switches, and each as a host of its own with its NIC. They may not be valid clusters.
std::vector<std::pair<PeerWay, Cluster>> other_wirings(const Cluster& cluster);

/// Every node with this GPU in place of its own, joined as that GPU usually is if the node's way does not suit it.
Cluster with_gpu(Cluster cluster, const Gpu& gpu);

}  // namespace fabricsim
