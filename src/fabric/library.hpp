#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/quantity.hpp"
#include "fabric/tuner_model.hpp"

// What the collective library's kernels cost. The figures are in topologies/libraries.
namespace fabricsim {

struct HopLatencies {
  Seconds nvlink;
  Seconds pcie;
  Seconds network;  ///< before what the network itself adds
};

struct ProtocolCosts {
  double payload = 1;
  double speed = 1;
  Seconds start;
  Seconds ramp;
  Seconds proxy_step;
  double network_trips = 1;
  double handshake_share = 1;
  Bytes slice = 2 * mebibyte;
  HopLatencies ring;
  HopLatencies tree;
};

/// The kernels on one architecture of GPU.
struct KernelCosts {
  Seconds launch;
  double hop_scale = 1;
  int channels = 16;
  Bandwidth channel_rate;
  Bandwidth send_channel_rate;
  double pcie_efficiency = 1;
  std::optional<Bandwidth> pcie_rate;
  std::optional<Seconds> pcie_launch;
  bool ll128 = true;
  Bandwidth tree_rate_two_nodes;
  Bandwidth tree_rate_more_nodes;
  int nvls_channels = 16;
  std::optional<int> nvls_channels_between_nodes;
  int nvls_least_ranks = 5;
  double nvls_efficiency = 1;
  Seconds nvls_ramp;
  std::optional<Bandwidth> nvls_tree_rate;
};

struct PipelineCosts {
  double exposed_latency = 1;
  double copy_step = 0;
  double fill = 0;
  double longest_fill = 1;
  double channel_headroom = 2;
  int most_channels = 64;
  double staged_hop_scale = 1;
  double late_share = 0;
  Seconds lateness;
};

struct AlgorithmCosts {
  double tree_efficiency = 1;
  double tree_handshake = 0;
  double pat_efficiency = 1;
  Seconds pat_rank_latency;
  Seconds nvls_latency;
  double nvls_domain_efficiency = 1;
  double nvls_tree_efficiency = 1;
  Seconds nvls_head_latency;
  Seconds collnet_latency;
  double collnet_efficiency = 1;
};

struct SendCosts {
  int channels = 32;
  Bytes channel_bytes;
  Bytes ll_bytes;
  Seconds peer_latency;
  Seconds network_peer_latency;
  Seconds ramp;
  std::optional<Seconds> network_ramp;
  Seconds host_copy_latency;
  double pcie_speed = 1;
  double peer_loss = 0;
  double staged_efficiency = 1;
};

/// DeepEP's kernels.
struct ExpertCosts {
  int sms = 20;
  double efficiency = 1;
  double forwarding_efficiency = 1;
  Seconds notify_latency;
  Seconds low_latency;
};

struct Library {
  ProtocolCosts ll;
  ProtocolCosts ll128;
  ProtocolCosts simple;
  PipelineCosts pipeline;
  AlgorithmCosts algorithms;
  SendCosts sends;
  std::map<std::string, KernelCosts> architectures;
  KernelCosts other_architectures;
  ExpertCosts experts;
  std::optional<TunerModel> tuner;

  const KernelCosts& kernels_on(const std::string& architecture) const {
    const auto found = architectures.find(architecture);
    return found == architectures.end() ? other_architectures : found->second;
  }
};

}  // namespace fabricsim
