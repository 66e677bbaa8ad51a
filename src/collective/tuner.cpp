#include "collective/tuner.hpp"

#include <algorithm>
#include <cmath>

#include "collective/algorithms/algorithms.hpp"
#include "core/format.hpp"

namespace fabricsim {
namespace {

bool serves(const AlgorithmModel& model, Operation operation) {
  return std::ranges::count(model.operations, operation) > 0;
}

/// Empty if the hardware can run the algorithm.
std::string missing_hardware(Algorithm algorithm, const Profile& group) {
  const bool in_nvswitch = algorithm == Algorithm::nvls || algorithm == Algorithm::nvls_tree;
  if (in_nvswitch && group.without_sharp != nullptr) {
    return fmt::format(
        "an NVSwitch that reduces (SHARP, from the third generation, with Hopper or later, and cluster.node.sharp on), "
        "which these {} nodes of {} lack",
        name_of(*group.without_sharp->interconnect), group.without_sharp->gpu.name);
  }
  const bool in_network = algorithm == Algorithm::collnet || (algorithm == Algorithm::nvls && group.islands > 1);
  if (in_network && !group.network_sharp) {
    return fmt::format("InfiniBand switches that reduce (SHARP){}, and cluster.network.sharp is false",
                       in_nvswitch ? " to cross nodes, as nvls-tree does not" : "");
  }
  return "";
}

/// Whether NCCL's tuner weighs the algorithm when nobody names it.
bool is_considered(Algorithm algorithm, const Profile& group, Operation operation) {
  const bool is_even = group.widest == group.narrowest;
  const bool has_network = group.islands > 1;
  switch (algorithm) {
    case Algorithm::nvls:
      return has_network ? is_even && group.widest > 2
                         : operation == Operation::all_reduce && group.ranks >= group.kernels->nvls_least_ranks;
    case Algorithm::nvls_tree:
      return is_even && group.widest > 2 && has_network;
    case Algorithm::collnet:
      return is_even && has_network;
    case Algorithm::pat:
      return group.widest == 1 && operation != Operation::all_reduce;
    case Algorithm::halving_doubling:
    case Algorithm::hierarchical:
      return false;
    default:
      return true;
  }
}

/// Empty if the protocol can run. LL128 relies on stores of 128 bytes arriving whole and in order.
std::string protocol_obstacle(const AlgorithmModel& model, const Request& request) {
  const Profile& group = request.group;
  if (std::ranges::count(model.protocols, request.protocol) == 0 ||
      (is_host_copy(request.operation) && request.protocol != Protocol::simple)) {
    return fmt::format("{} by {} does not have it", name_of(request.operation), name_of(model.algorithm));
  }
  if (request.protocol != Protocol::ll128) {
    return "";
  }
  if (!group.kernels->ll128) {
    return fmt::format("it needs Volta or later, which {} is not", group.gpu->name);
  }
  if (!group.on_nvlink) {
    return "it needs NVLink between the GPUs of a node";
  }
  const bool network_suits = group.islands == 1 || (group.gpudirect && group.ordered_writes);
  return network_suits ? "" : "it needs GPUDirect and a network that keeps writes in order";
}

/// Sends do not weigh their protocols: they switch at a fixed size.
bool suits_send(const Request& request) {
  const Bytes to_each = request.size / (request.operation == Operation::all_to_all ? request.group.ranks : 1);
  return request.protocol == Protocol::simple || to_each <= request.group.library->sends.ll_bytes;
}

Traffic traffic_of(const AlgorithmModel& model, const Request& request) {
  Traffic traffic{.algorithm = model.algorithm, .protocol = request.protocol};
  const bool is_copy = is_host_copy(request.operation);
  if (request.group.ranks == 1 && !is_copy) {
    return traffic;
  }
  double channels = 0;
  for (const Stage& stage : model.stages(request)) {
    traffic.phases.push_back(phase_of(stage, request));
    channels = std::max(channels, stage.channels);
    // A kernel reads what it sends and writes what it receives; a copy to or from the host does one of the two.
    traffic.dram_bytes += stage.bytes * (is_copy ? 1 : 2);
  }
  traffic.sms = std::min(static_cast<int>(std::ceil(channels)), request.group.gpu->sms / 2);
  if (!is_copy) {
    traffic.phases.front().latency += request.group.kernels->launch + request.costs().start;
  }
  return traffic;
}

void check_algorithm(const Profile& group, const Collective& collective) {
  const Algorithm algorithm = collective.algorithm;
  if (!serves(model_of(algorithm), collective.operation)) {
    std::vector<std::string> others{"auto"};
    for (const AlgorithmModel& model : algorithm_models()) {
      if (serves(model, collective.operation)) {
        others.emplace_back(name_of(model.algorithm));
      }
    }
    throw InputError(fmt::format("the algorithm {} has no {}; use one of {}", name_of(algorithm),
                                 name_of(collective.operation), join(others, ", ")));
  }
  const bool goes_by_pairs =
      algorithm == Algorithm::halving_doubling || (algorithm == Algorithm::pat && group.widest > 1);
  if (constexpr int most_ranks = 1 << 17; goes_by_pairs && group.ranks > most_ranks) {
    throw InputError(fmt::format("the algorithm {} routes each pair of ranks, and takes at most {}; use auto",
                                 name_of(algorithm), counted(most_ranks, "rank")));
  }
  if (const std::string missing = missing_hardware(algorithm, group); !missing.empty()) {
    throw InputError(fmt::format("the algorithm {} needs {}; use auto or ring", name_of(algorithm), missing));
  }
}

bool is_open(const AlgorithmModel& model, const Profile& group, const Collective& collective) {
  if (collective.algorithm != Algorithm::automatic) {
    return model.algorithm == collective.algorithm;
  }
  return serves(model, collective.operation) && is_considered(model.algorithm, group, collective.operation) &&
         missing_hardware(model.algorithm, group).empty();
}

}  // namespace

std::vector<Traffic> candidate_traffic(const Profile& group, const Collective& collective) {
  if (collective.algorithm != Algorithm::automatic) {
    check_algorithm(group, collective);
  }
  std::vector<Traffic> candidates;
  std::string first_obstacle;
  for (const AlgorithmModel& model : algorithm_models()) {
    if (!is_open(model, group, collective)) {
      continue;
    }
    for (const Protocol protocol : all_values<Protocol>()) {
      const Request request{group, collective.operation, collective.size, protocol};
      const bool is_wanted = collective.protocol ? protocol == *collective.protocol
                                                 : model.algorithm != Algorithm::direct || suits_send(request);
      const std::string obstacle = is_wanted ? protocol_obstacle(model, request) : "";
      if (is_wanted && obstacle.empty()) {
        candidates.push_back(traffic_of(model, request));
      }
      first_obstacle = first_obstacle.empty() ? obstacle : first_obstacle;
    }
  }
  if (candidates.empty()) {
    throw InputError(fmt::format("the protocol {} cannot be used: {}; use Simple",
                                 name_of(collective.protocol.value_or(Protocol::simple)), first_obstacle));
  }
  return candidates;
}

}  // namespace fabricsim
