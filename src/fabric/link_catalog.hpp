#pragma once

#include <fmt/core.h>

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/enum_names.hpp"
#include "core/quantity.hpp"

// What each generation of link and switch does. The figures are in topologies/links. Rates are in one direction.
namespace fabricsim {

enum class Interconnect { nvswitch, cube_mesh, nvlink_mesh, nvlink_pairs, nvlink_matrix, pcie_switch, pcie_host };
constexpr auto names_of(Interconnect /*tag*/) {
  return std::array{"nvswitch",      "cube-mesh",   "nvlink-mesh", "nvlink-pairs",
                    "nvlink-matrix", "pcie-switch", "pcie-host"};
}

enum class Routing { adaptive, ecmp };
constexpr auto names_of(Routing /*tag*/) { return std::array{"adaptive", "ecmp"}; }

/// A generation of PCIe, and the hosts of its day.
struct PcieGeneration {
  Bandwidth bandwidth;  ///< of 16 lanes, after line coding
  double efficiency = 1;
  Bandwidth socket_link;
  Bandwidth host_memory;
  Bandwidth nic_speed;
  std::optional<Bandwidth> staging_rate;
};

/// A kind of GPU-to-GPU link. Its speed is the GPU's.
struct PeerLinkKind {
  double efficiency = 1;
  Interconnect interconnect = Interconnect::nvlink_mesh;
  std::string switch_kind;  ///< empty where no switch exists
};

struct PeerSwitchKind {
  int ports = 64;
  double efficiency = 1;
  bool sharp = false;
  int leaf_gpus = 8;
  double oversubscription = 1;
  Seconds latency;
};

struct NetworkSwitchKind {
  Bandwidth speed;
  int ports = 64;
  Seconds latency;
  bool sharp = false;
};

struct NetworkKind {
  double efficiency = 1;
  double send_efficiency = 1;
  Seconds latency;
  Routing routing = Routing::adaptive;
  bool ordered_writes = true;
  Seconds peer_latency;
  Seconds chunk_time;
  std::optional<Bandwidth> eager_rate;
  std::optional<Bandwidth> thread_rate;  ///< where the hosts' CPUs carry the bytes, and there is no RDMA
  bool own_tuner = false;
  std::map<std::string, NetworkSwitchKind> switches;
};

/// What confidential computing costs on one architecture.
struct ConfidentialCosts {
  Bandwidth host_rate;
  double nvlink_efficiency = 1;
};

/// Measured over predicted time, at the ends of the range that holds four measurements in five.
struct Spread {
  double low = 1;
  double high = 1;
};

/// How sites with the same hardware differ: in the rate of each kind of way, and in latency.
struct SiteSpreads {
  Spread nvlink;
  Spread pcie;
  Spread staging;
  Spread network;
  Spread sockets;
  Spread node_latency;
  Spread network_latency;
};

struct LinkCatalog {
  std::map<std::string, PcieGeneration> pcie;  ///< `gen3`
  std::map<std::string, PeerLinkKind> nvlink;
  std::map<std::string, PeerSwitchKind> nvswitch;
  std::map<std::string, NetworkKind> networks;
  std::map<std::string, ConfidentialCosts> confidential;  ///< by architecture
  int copper_gpus = 72;
  SiteSpreads ranges;
  double c2c_efficiency = 1;
  double staged_nic_efficiency = 1;
  std::optional<Bandwidth> staging_rate;
};

/// The entry of a catalog. If there is none, blames `key` and suggests a name. The names are views, so that compilers
/// can see that the result refers to neither.
template <class Entry>
const Entry& catalog_entry(const std::map<std::string, Entry>& entries, std::string_view name, std::string_view key) {
  std::vector<std::string> known;
  for (const auto& [candidate, entry] : entries) {
    if (same_name(candidate, name)) {
      return entry;
    }
    known.push_back(candidate);
  }
  throw InputError(std::string(key),
                   fmt::format("{} is not in cluster.links; {}", in_quotes(name), suggestion(name, known)));
}

const PcieGeneration& pcie_generation(const LinkCatalog& links, int generation, std::string_view key);

/// The slowest generation of switch that is as fast as the NICs, or else the fastest.
const NetworkSwitchKind& switch_for(const NetworkKind& kind, Bandwidth nic_speed);

}  // namespace fabricsim
