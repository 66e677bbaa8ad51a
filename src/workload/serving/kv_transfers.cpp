#include "workload/serving/kv_transfers.hpp"

#include <algorithm>

namespace fabricsim::server {
namespace {

/// The GPUs of each attention rank, through all stages.
std::vector<std::vector<Rank>> attention_ranks(const std::vector<ReplicaRanks>& replicas,
                                               const ServingParallel& parallel) {
  std::vector<std::vector<Rank>> all;
  for (const ReplicaRanks& ranks : replicas) {
    const std::size_t first = all.size();
    all.resize(first + parallel.attention_data);
    for (std::size_t place = 0; place < ranks.size(); ++place) {
      all[first + place / parallel.tensor % parallel.attention_data].push_back(ranks[place]);
    }
  }
  return all;
}

/// Of one byte of a request's cache.
std::vector<LinkLoad> transfer_loads(TrafficPlanner& planner, const std::vector<Rank>& from,
                                     const std::vector<Rank>& to) {
  const std::size_t pairs = std::max(from.size(), to.size());
  std::vector<LinkLoad> loads;
  for (std::size_t index = 0; index < pairs; ++index) {
    const std::array pair{from[index * from.size() / pairs], to[index * to.size() / pairs]};
    planner.add_loads(pair, planner.traffic(pair, {Operation::send, gibibyte}).phases.front().pattern, loads);
  }
  for (LinkLoad& load : loads) {
    load.weight /= static_cast<double>(pairs);
  }
  return loads;
}

}  // namespace

KvTransfers kv_transfers(const Fabric& fabric, TrafficPlanner& planner, const ServingJob& filled,
                         const ReplicaPlaces& places) {
  const Serving& serving = filled.serving;
  const auto senders = attention_ranks(places.prefill, serving.prefill.value().parallel.value());
  const auto receivers = attention_ranks(places.decode, serving.parallel);
  KvTransfers transfers;
  // Two rulers side by side, one cut among the senders and one among the receivers, give each its even share.
  const Count length = std::ssize(senders) * std::ssize(receivers);
  std::map<LinkId, double> weights;
  double lone_seconds = 0;
  for (Count mark = 0; mark < length;) {
    const Count from = mark / std::ssize(receivers);
    const Count to = mark / std::ssize(senders);
    const Count next = std::min((from + 1) * std::ssize(receivers), (to + 1) * std::ssize(senders));
    const double share = static_cast<double>(next - std::exchange(mark, next)) / static_cast<double>(length);
    const std::vector<LinkLoad> loads = transfer_loads(planner, senders[from], receivers[to]);
    lone_seconds += share / shared_rate(fabric, loads, loads.size()).value();
    for (const LinkLoad& load : loads) {
      weights[load.link] += share * load.weight;
    }
    transfers.on_network |= fabric.domain_of(senders[from].front()) != fabric.domain_of(receivers[to].front());
  }
  const auto strain = [&](const auto& link) { return link.second / fabric.capacity(link.first).value(); };
  const auto tightest = std::ranges::max_element(weights, {}, strain);
  transfers.tightest = tightest->first;

  const EngineCommunication& engine = serving.engine.communication;
  const int tensor = serving.parallel.tensor;
  const CacheSizes own = whole_cache(filled.model, tensor, element_size(serving.kv_precision.value()));
  transfers.route = {.moved = {tensor * own.per_token, tensor * own.per_recent_token, own.window, tensor * own.fixed},
                     .latency = engine.transfer_latency,
                     .lone_rate = Bandwidth(engine.transfer_efficiency / lone_seconds),
                     .shared_rate = Bandwidth(engine.transfer_efficiency / strain(*tightest))};
  return transfers;
}

}  // namespace fabricsim::server
