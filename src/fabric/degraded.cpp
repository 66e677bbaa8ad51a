#include <algorithm>
#include <map>

#include "core/format.hpp"
#include "fabric/fabric.hpp"

// The part of Fabric that applies `cluster.degraded`.
namespace fabricsim {

void Fabric::require_working(Rank rank) const {
  if (speed(rank) <= 0) {
    throw InputError("cluster.degraded",
                     fmt::format("GPU {} has failed, and the work needs it; leave it out, or give it a speed", rank));
  }
}

void Fabric::degrade() {
  std::map<std::array<std::optional<int>, 5>, std::size_t> seen;
  for (std::size_t index = 0; index < cluster_.degraded.size(); ++index) {
    const DegradedPart& part = cluster_.degraded[index];
    const std::string key = fmt::format("cluster.degraded.{}", index);
    const std::array indices{part.gpu, part.nvlink, part.nic, part.leaf, part.spine};
    if (std::ranges::count(indices, std::optional<int>()) != 4) {
      throw InputError(key, "needs exactly one of gpu, nvlink, nic, leaf and spine");
    }
    if (const auto [earlier, is_new] = seen.emplace(indices, index); !is_new) {
      throw InputError(key, fmt::format("names the same part as item {}; keep one", earlier->second));
    }
    if (constexpr double slowest = 1e-6; part.speed > 0 && part.speed < slowest) {
      throw InputError(key + ".speed", fmt::format("must be at least {:f}, or 0 for a failed part", slowest));
    }
    degrade_part(part, key);
  }
  degrade_unplugged_nics();
  route_around_failures();
}

void Fabric::degrade_part(const DegradedPart& part, const std::string& key) {
  std::vector<LinkId> links;
  if (part.gpu) {
    check_part_index(*part.gpu, rank_count(), "GPUs", key + ".gpu");
    gpu_speeds_.resize(rank_count(), 1);
    gpu_speeds_[*part.gpu] = part.speed;
  } else if (part.nvlink) {
    check_part_index(*part.nvlink, rank_count(), "GPUs", key + ".nvlink");
    const NodePlace& owner = places_[node_of(*part.nvlink)];
    for (const LinkId link : wirings_[owner.kind].nvlinks_of(*part.nvlink - owner.first_rank)) {
      links.push_back(owner.first_link + link);
    }
    if (links.empty() || part.speed <= 0) {
      throw InputError(key, links.empty() ? "this GPU has no NVLink"
                                          : "a GPU without its NVLinks leaves the job; write it as a gpu of speed 0");
    }
  } else if (part.nic) {
    check_part_index(*part.nic, nic_count_, "NICs", key + ".nic");
    const int node = node_of_nic(*part.nic);
    const Duplex ports = nic_links({node, *part.nic - places_[node].first_nic});
    links = {ports.out, ports.in};
  }
  for (const LinkId link : links) {
    double& link_speed = link_speeds_.try_emplace(link, 1).first->second;
    link_speed = std::min(link_speed, part.speed);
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
