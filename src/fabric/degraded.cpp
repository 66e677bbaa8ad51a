#include <algorithm>
#include <map>

#include "core/format.hpp"
#include "core/hash.hpp"
#include "fabric/fabric.hpp"

// The part of Fabric that applies `cluster.degraded`.
namespace fabricsim {

namespace {

using PartKey = std::pair<const char*, const std::optional<IndexList>*>;

std::array<PartKey, 6> part_keys(const DegradedPart& part) {
  return {{{"gpu", &part.gpu},
           {"node", &part.node},
           {"nvlink", &part.nvlink},
           {"nic", &part.nic},
           {"leaf", &part.leaf},
           {"spine", &part.spine}}};
}

/// Its place among those keys; one past them for a spread over every GPU.
std::size_t kind_of_part(const DegradedPart& part) {
  const std::array keys = part_keys(part);
  return std::ranges::find_if(keys, [](PartKey one) { return one.second->has_value(); }) - keys.begin();
}

void check_part(const DegradedPart& part, const std::string& key) {
  const auto kinds = std::ranges::count_if(part_keys(part), [](PartKey one) { return one.second->has_value(); });
  if (kinds > 1 || (kinds == 0 && !part.spread)) {
    throw InputError(key, "needs exactly one of gpu, node, nvlink, nic, leaf and spine, or a spread for all GPUs");
  }
  if (!part.speed && !part.spread) {
    throw InputError(key + ".speed", "missing; add a fraction of full speed, or 0 for a failed part");
  }
  if (constexpr double slowest = 1e-6; part.speed > 0 && part.speed < slowest) {
    throw InputError(key + ".speed", fmt::format("must be at least {:f}, or 0 for a failed part", slowest));
  }
  if (part.speed == 0 && part.spread) {
    throw InputError(key + ".spread", "has no effect on a failed part; remove it, or raise the speed");
  }
}

}  // namespace

double DegradedPart::speed_of(int index, Count seed) const {
  const std::uint64_t lot = hash_with(hash_with(hash_with(0, seed), kind_of_part(*this)), index);
  return speed.value_or(1) * (1 - spread.value_or(0) * static_cast<double>(lot >> 11) * 0x1p-53);
}

void Fabric::require_working(Rank rank) const {
  if (speed(rank) <= 0) {
    throw InputError("cluster.degraded", fmt::format("GPU {} has failed, and the work needs it; leave it out, give it "
                                                     "a speed, or let `plan` find a layout without its node",
                                                     rank));
  }
}

void Fabric::degrade() {
  std::map<std::pair<std::size_t, int>, std::size_t> seen;
  for (std::size_t item = 0; item < cluster_.degraded.size(); ++item) {
    const DegradedPart& part = cluster_.degraded[item];
    const std::string key = fmt::format("cluster.degraded.{}", item);
    check_part(part, key);
    const std::size_t kind = kind_of_part(part);
    const IndexList named = part.names_parts() ? part_keys(part)[kind].second->value() : IndexList{{0}};
    for (const int index : named.indices) {
      if (const auto [earlier, is_new] = seen.emplace(std::pair(kind, index), item); !is_new) {
        throw InputError(key, fmt::format("names the same part as item {}; keep one", earlier->second));
      }
      part.slows_gpus() ? degrade_gpus(part, index, key) : degrade_links(part, index, key);
    }
  }
  degrade_unplugged_nics();
  route_around_failures();
}

void Fabric::degrade_gpus(const DegradedPart& part, int index, const std::string& key) {
  Rank first = 0;
  Rank end = rank_count();
  if (part.gpu) {
    check_part_index(index, rank_count(), "GPUs", key + ".gpu");
    first = index;
    end = index + 1;
  } else if (part.node) {
    check_part_index(index, node_count(), "nodes", key + ".node");
    first = places_[index].first_rank;
    end = index + 1 < node_count() ? places_[index + 1].first_rank : end;
  }
  gpu_speeds_.resize(rank_count(), 1);
  for (Rank rank = first; rank < end; ++rank) {
    gpu_speeds_[rank] *= part.speed_of(rank, cluster_.speed_seed());
  }
}

void Fabric::degrade_links(const DegradedPart& part, int index, const std::string& key) {
  std::vector<LinkId> links;
  if (part.nvlink) {
    check_part_index(index, rank_count(), "GPUs", key + ".nvlink");
    const NodePlace& owner = places_[node_of(index)];
    for (const LinkId link : wirings_[owner.kind].nvlinks_of(index - owner.first_rank)) {
      links.push_back(owner.first_link + link);
    }
    if (links.empty() || part.speed == 0) {
      throw InputError(key, links.empty() ? "this GPU has no NVLink"
                                          : "a GPU without its NVLinks leaves the job; write it as a gpu of speed 0");
    }
  } else if (part.nic) {
    check_part_index(index, nic_count_, "NICs", key + ".nic");
    const int node = node_of_nic(index);
    const Duplex ports = nic_links({node, index - places_[node].first_nic});
    links = {ports.out, ports.in};
  }
  for (const LinkId link : links) {
    double& link_speed = link_speeds_.try_emplace(link, 1).first->second;
    link_speed = std::min(link_speed, part.speed_of(index, cluster_.speed_seed()));
  }
}

void Fabric::degrade_unplugged_nics() {
  for (int node = 0; node < node_count(); ++node) {
    for (int nic = 0; nic < wirings_[places_[node].kind].nics(); ++nic) {
      if (const double share = topology_->nic_share({node, nic}); share < 1) {
        for (const LinkId link : {nic_links({node, nic}).out, nic_links({node, nic}).in}) {
          link_speeds_.try_emplace(link, 1).first->second *= share;
        }
      }
    }
  }
}

int Fabric::node_of_nic(int nic) const {
  return static_cast<int>(std::ranges::upper_bound(places_, nic, {}, &NodePlace::first_nic) - places_.begin()) - 1;
}

void Fabric::route_around_failures() {
  has_failed_switch_ = std::ranges::any_of(topology_->links().all(), [](const Bundle& one) { return one.speed <= 0; });
  if (!has_failed_switch_ && std::ranges::none_of(link_speeds_, [](const auto& entry) { return entry.second <= 0; })) {
    return;
  }
  std::map<std::pair<int, std::vector<bool>>, int> known;
  const auto variant_without = [&](int kind, const std::vector<bool>& failed) {
    if (std::ranges::count(failed, true) == 0) {
      return kind;
    }
    const auto [entry, is_new] = known.try_emplace({kind, failed}, static_cast<int>(variants_.size()));
    if (is_new) {
      variants_.push_back({kind, wirings_[kind].assign_nics(failed)});
    }
    return entry->second;
  };
  for (int node = 0; node < node_count(); ++node) {
    NodePlace& owner = places_[node];
    const NodeWiring& inside = wirings_[owner.kind];
    std::vector<bool> failed(inside.nics());
    std::vector<bool> cut_off(inside.nics());
    for (int nic = 0; nic < inside.nics(); ++nic) {
      failed[nic] = capacity(nic_links({node, nic}).out) <= Bandwidth{};
      cut_off[nic] = failed[nic] || topology_->is_cut_off({node, nic});
    }
    owner.variant = variant_without(owner.kind, failed);
    owner.far_variant = variant_without(owner.kind, cut_off);
  }
}

}  // namespace fabricsim
