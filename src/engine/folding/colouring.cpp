#include "engine/folding/colouring.hpp"

#include <bit>
#include <unordered_map>
#include <utility>

namespace fabricsim {
namespace {

/// A 64-bit digest of a thing's colour and neighbours. Sums of digests stand for multisets; 0 is a thing not in use.
using Signature = std::uint64_t;

/// The finaliser of SplitMix64.
Signature scramble(Signature value) {
  value += 0x9E3779B97F4A7C15U;
  value = (value ^ (value >> 30U)) * 0xBF58476D1CE4E5B9U;
  value = (value ^ (value >> 27U)) * 0x94D049BB133111EBU;
  return value ^ (value >> 31U);
}

Signature digest(Signature a, Signature b) { return scramble(scramble(a) + b); }

/// Only ever added to a digest and scrambled, so it needs no scrambling of its own.
Signature label_of(const GroupLoad& load) {
  return std::bit_cast<Signature>(load.weight) + 0xD1B54A32D192ED03U * static_cast<Signature>(load.pattern);
}

Partition partition_by(const std::vector<Signature>& signatures) {
  Partition partition{std::vector<std::int32_t>(signatures.size(), Partition::unused)};
  std::unordered_map<Signature, std::int32_t> colours;
  Signature last = 0;
  std::int32_t colour = Partition::unused;
  for (std::int32_t thing = 0; thing < std::ssize(signatures); ++thing) {
    if (signatures[thing] == 0) {
      continue;
    }
    if (signatures[thing] != last) {
      last = signatures[thing];
      const auto [found, is_new] = colours.try_emplace(last, static_cast<std::int32_t>(partition.count()));
      colour = found->second;
      if (is_new) {
        partition.first.push_back(thing);
        partition.members.push_back(0);
      }
    }
    partition.colour[thing] = colour;
    ++partition.members[colour];
  }
  return partition;
}

struct Signatures {
  std::vector<Signature> ranks;
  std::vector<Signature> groups;
  std::vector<Signature> links;

  Colouring colouring() const { return {partition_by(ranks), partition_by(groups), partition_by(links)}; }
};

Signatures first_signatures(const Fabric& fabric, const TaskGraph& graph, const GroupTraffic& traffic) {
  Signatures signatures{std::vector<Signature>(fabric.rank_count()), {}, std::vector<Signature>(fabric.link_count())};
  for (TeamId team = 0; team < std::ssize(graph.teams()); ++team) {
    for (const Rank rank : graph.teams()[team].ranks) {
      signatures.ranks[rank] += scramble(team);
    }
  }
  for (Rank rank = 0; rank < fabric.rank_count(); ++rank) {
    if (Signature& signature = signatures.ranks[rank]; signature != 0) {
      signature = digest(signature, digest(fabric.gpu_kind(rank), std::bit_cast<Signature>(fabric.speed(rank))));
    }
  }
  for (const PlacedGroup& group : traffic.groups) {
    signatures.groups.push_back(scramble(group.shape));
    for (const GroupLoad& load : group.loads) {
      if (signatures.links[load.link] == 0) {
        signatures.links[load.link] = scramble(std::bit_cast<Signature>(fabric.capacity(load.link).value()));
      }
    }
  }
  return signatures;
}

/// Each group takes in its ranks and links, and then each of those takes in its groups.
void refine(Signatures& signatures, const GroupTraffic& traffic) {
  for (std::size_t index = 0; index < traffic.groups.size(); ++index) {
    Signature neighbours = 0;
    for (const Rank rank : traffic.groups[index].ranks) {
      neighbours += scramble(signatures.ranks[rank]);
    }
    for (const GroupLoad& load : traffic.groups[index].loads) {
      neighbours += scramble(signatures.links[load.link] + label_of(load));
    }
    signatures.groups[index] = digest(signatures.groups[index], neighbours);
  }
  for (std::size_t index = 0; index < traffic.groups.size(); ++index) {
    const Signature group = signatures.groups[index];
    for (const Rank rank : traffic.groups[index].ranks) {
      signatures.ranks[rank] += group;
    }
    for (const GroupLoad& load : traffic.groups[index].loads) {
      signatures.links[load.link] += scramble(group + label_of(load));
    }
  }
}

}  // namespace

Colouring refined_colouring(const Fabric& fabric, const TaskGraph& graph, const GroupTraffic& traffic) {
  Signatures signatures = first_signatures(fabric, graph, traffic);
  // Ranks and links split only where groups have, so a round that splits no group is the last.
  std::size_t families = 0;
  for (;;) {
    refine(signatures, traffic);
    const std::size_t before = std::exchange(families, partition_by(signatures.groups).count());
    if (families == before || families == traffic.groups.size()) {
      return signatures.colouring();
    }
  }
}

Colouring discrete_colouring(const Fabric& fabric, const TaskGraph& graph, const GroupTraffic& traffic) {
  Signatures signatures = first_signatures(fabric, graph, traffic);
  for (std::vector<Signature>* things : {&signatures.ranks, &signatures.groups, &signatures.links}) {
    for (std::size_t index = 0; index < things->size(); ++index) {
      (*things)[index] = (*things)[index] == 0 ? 0 : index + 1;
    }
  }
  return signatures.colouring();
}

}  // namespace fabricsim
