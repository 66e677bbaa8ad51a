#include "engine/sharing/flow_network.hpp"

#include <algorithm>
#include <limits>
#include <span>

#include "engine/folding/partition.hpp"

namespace fabricsim {
namespace {

/// What a byte a second of one load vector takes of one link. `other` is the vector in a link's list, and the link in a
/// vector's.
struct Strain {
  std::int32_t other = 0;
  double share = 0;
};

/// One of each set of links that are loaded just alike, and who loads it.
class DistinctLinks {
 public:
  explicit DistinctLinks(const FlowNetwork& network) : of_vectors_(network.loads.size()) {
    std::vector<Digest> digests(network.capacities.size());
    for (std::size_t vector = 0; vector < network.loads.size(); ++vector) {
      const Digest label = scramble(vector);
      for (const LinkLoad& load : network.loads[vector]) {
        digests[load.link] += scramble(label + bits_of(load.weight / network.capacities[load.link].value()));
      }
    }
    links_ = partition_by(digests);
    of_links_.resize(links_.count());
    for (LoadVectorId vector = 0; vector < std::ssize(network.loads); ++vector) {
      for (const LinkLoad& load : network.loads[vector]) {
        if (const std::int32_t colour = links_.colour[load.link]; links_.first[colour] == load.link) {
          const double share = load.weight / network.capacities[load.link].value();
          of_links_[colour].push_back({vector, share});
          of_vectors_[vector].push_back({colour, share});
        }
      }
      std::ranges::stable_sort(of_vectors_[vector], std::greater<>(), &Strain::share);
    }
  }

  const Partition& links() const { return links_; }

  /// Only the likeliest rivals are tried: a link that stays by mistake costs time, and changes no rate.
  bool is_outdone(std::int32_t link) const {
    constexpr std::size_t most_rivals = 32;
    const Strain rarest =
        std::ranges::min(of_links_[link], {}, [&](Strain one) { return of_vectors_[one.other].size(); });
    const std::span<const Strain> rivals = of_vectors_[rarest.other];
    return std::ranges::any_of(rivals.first(std::min(rivals.size(), most_rivals)), [&](Strain rival) {
      return rival.other != link && rival.share >= rarest.share && covers(of_links_[rival.other], of_links_[link]);
    });
  }

 private:
  static bool covers(const std::vector<Strain>& fuller, const std::vector<Strain>& strains) {
    return fuller.size() >= strains.size() && std::ranges::all_of(strains, [&](Strain strain) {
             const auto found = std::ranges::lower_bound(fuller, strain.other, {}, &Strain::other);
             return found != fuller.end() && found->other == strain.other && found->share >= strain.share;
           });
  }

  Partition links_;
  std::vector<std::vector<Strain>> of_links_;    ///< by vector
  std::vector<std::vector<Strain>> of_vectors_;  ///< the largest share first
};

}  // namespace

Flow flow_of(const FlowNetwork& network, LoadVectorId loads, std::optional<Bandwidth> limit) {
  Flow flow{loads, limit.value_or(Bandwidth(std::numeric_limits<double>::infinity()))};
  for (const LinkLoad& load : network.loads[loads]) {
    flow.lone_rate = std::min(flow.lone_rate, network.capacities[load.link] / load.weight);
  }
  return flow;
}

FlowNetwork deciding_links(const FlowNetwork& network) {
  const DistinctLinks distinct(network);
  FlowNetwork kept;
  std::vector<LinkId> new_ids(network.capacities.size(), Partition::unused);
  for (std::int32_t colour = 0; colour < std::ssize(distinct.links().first); ++colour) {
    if (const LinkId link = distinct.links().first[colour]; !distinct.is_outdone(colour)) {
      new_ids[link] = static_cast<LinkId>(kept.capacities.size());
      kept.capacities.push_back(network.capacities[link]);
    }
  }
  for (const std::vector<LinkLoad>& loads : network.loads) {
    std::vector<LinkLoad>& kept_loads = kept.loads.emplace_back();
    for (const LinkLoad& load : loads) {
      if (new_ids[load.link] != Partition::unused) {
        kept_loads.push_back({new_ids[load.link], load.weight});
      }
    }
  }
  return kept;
}

}  // namespace fabricsim
