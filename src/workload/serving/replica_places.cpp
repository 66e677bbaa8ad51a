#include "workload/serving/replica_places.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "core/format.hpp"
#include "fabric/ranks.hpp"

namespace fabricsim::server {
namespace {

struct Wanted {
  Count gpus = 1;
  Count replicas = 0;
  std::vector<ReplicaRanks> ReplicaPlaces::*places;
};

std::optional<ReplicaPlaces> deal_gpus(const Fabric& fabric, const std::vector<Rank>& ranks,
                                       const std::array<Wanted, 2>& kinds, bool aligns) {
  ReplicaPlaces places;
  auto next = ranks.begin();
  const auto domain_end = [&](auto from) {
    return std::find_if(from, ranks.end(),
                        [&](Rank rank) { return fabric.domain_of(rank) != fabric.domain_of(*from); });
  };
  for (const Wanted& kind : kinds) {
    for (Count replica = 0; replica < kind.replicas; ++replica) {
      const bool is_inside =
          next != ranks.begin() && next != ranks.end() && fabric.domain_of(next[-1]) == fabric.domain_of(*next);
      if (aligns && is_inside && domain_end(next) - next < kind.gpus) {
        next = domain_end(next);
      }
      if (ranks.end() - next < kind.gpus) {
        return std::nullopt;
      }
      (places.*kind.places).emplace_back(next, next + kind.gpus);
      next += kind.gpus;
    }
  }
  return places;
}

void check_room(const Serving& serving, const std::array<Wanted, 2>& kinds, Count available) {
  const auto& [decode, prefill] = kinds;
  const Count needed = decode.gpus * decode.replicas + prefill.gpus * prefill.replicas;
  if (needed <= available) {
    return;
  }
  const char* key = decode.gpus > available ? "serving.parallel"
                    : serving.replicas      ? "serving.replicas"
                                            : "serving.prefill";
  throw InputError(
      key, fmt::format("needs {} ({} of {}{}), and the cluster has {} that work; use fewer, or raise cluster.nodes",
                       counted(needed, "GPU"), counted(decode.replicas, "replica"), with_commas(decode.gpus),
                       serving.prefill ? fmt::format(", and {} of {} for prefill", prefill.replicas, prefill.gpus) : "",
                       with_commas(available)));
}

/// The domains that a replica spans, and the latency and rate of an all-to-all in it, to three digits.
using Wiring = std::tuple<std::size_t, long, long>;

Wiring wiring_of(const Fabric& fabric, TrafficPlanner& planner, const ReplicaRanks& ranks) {
  std::set<int> domains;
  for (const Rank rank : ranks) {
    domains.insert(fabric.domain_of(rank));
  }
  const Phase phase = planner.traffic(ranks, {Operation::all_to_all, gibibyte}).phases.front();
  const auto digits = [](double value) { return std::lround(100 * std::log(value)); };
  // Latencies that differ by a switch or two change no step.
  return {domains.size(), digits(1 + phase.latency / (100 * microsecond)) / 20,
          digits(planner.bottleneck(ranks, phase.pattern).rate.value())};
}

}  // namespace

ReplicaPlaces place_replicas(const Fabric& fabric, const Serving& serving) {
  std::vector<Rank> ranks = placed_ranks(fabric);
  const auto failed = std::erase_if(ranks, [&](Rank rank) { return fabric.speed(rank) == 0; });
  const Wanted prefill{serving.prefill ? serving.prefill->parallel.value().gpus() : 0,
                       serving.prefill ? serving.prefill->replicas : 0, &ReplicaPlaces::prefill};
  const Count gpus = serving.parallel.gpus();
  const Count most = std::max<Count>(1, (std::ssize(ranks) - prefill.gpus * prefill.replicas) / gpus);
  std::array kinds{Wanted{gpus, serving.replicas ? *serving.replicas : most, &ReplicaPlaces::decode}, prefill};
  check_room(serving, kinds, std::ssize(ranks));
  if (prefill.gpus > gpus) {
    std::swap(kinds[0], kinds[1]);
  }
  std::optional<ReplicaPlaces> aligned = deal_gpus(fabric, ranks, kinds, true);
  ReplicaPlaces places = aligned ? std::move(*aligned) : deal_gpus(fabric, ranks, kinds, false).value();
  places.failed_gpus = static_cast<int>(failed);
  return places;
}

std::vector<AlikeReplicas> sort_replicas(const Fabric& fabric, TrafficPlanner& planner,
                                         const std::vector<ReplicaRanks>& replicas) {
  std::vector<AlikeReplicas> sorted;
  std::map<std::pair<ReplicaGpus, Wiring>, std::size_t> places;
  std::map<std::uint64_t, Wiring> by_shape;
  for (const ReplicaRanks& ranks : replicas) {
    ReplicaGpus gpus;
    for (const Rank rank : ranks) {
      gpus.speed = std::min(gpus.speed, fabric.speed(rank));
      if (std::ranges::count(gpus.kinds, fabric.gpu_kind(rank)) == 0) {
        gpus.kinds.push_back(fabric.gpu_kind(rank));
      }
    }
    Wiring wiring;
    if (ranks.size() > 1 && replicas.size() > 1) {
      const auto [known, is_new] = by_shape.try_emplace(planner.shape(ranks));
      if (is_new || !fabric.cluster().degraded.empty()) {
        known->second = wiring_of(fabric, planner, ranks);
      }
      wiring = known->second;
    }
    const auto [place, is_new] = places.try_emplace({gpus, wiring}, sorted.size());
    if (is_new) {
      sorted.push_back({gpus});
    }
    sorted[place->second].replicas.push_back(ranks);
  }
  return sorted;
}

}  // namespace fabricsim::server
