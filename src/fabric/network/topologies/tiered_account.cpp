#include <algorithm>

#include "core/format.hpp"
#include "fabric/network/topologies/tiered_network.hpp"

// The part of TieredNetwork that names, draws and describes it.
namespace fabricsim {

std::string TieredNetwork::link_name(LinkId link) const {
  const int bundle = links().bundle_of(link);
  const Tier& tier = *std::ranges::upper_bound(tiers_, bundle, {}, &Tier::end);
  return links().name(link, fmt::format("{} {}", tier.one, bundle - tier.first), std::string(tier.above));
}

std::vector<std::vector<BoxId>> TieredNetwork::draw(Drawing& drawing) const {
  const bool has_uplinks = links()[0].cables > 0;
  Drawing::Row upper{has_uplinks ? drawing.add_wide_box(std::string(tiers_.back().top)) : 0};
  for (auto tier = tiers_.rbegin(); tier != tiers_.rend(); ++tier) {
    Count per_box = ceil_div(tier->size(), Drawing::most_boxes);
    if (&*tier == &leaves()) {
      // Each rail is drawn while they are few, and after that whole blocks of rails share a box.
      per_box = tier->size() <= 2 * Drawing::most_boxes ? 1 : round_up(per_box, rails_);
    }
    const Drawing::Row row = drawing.add_row(tier->one, tier->many, tier->size(), per_box);
    for (int part = tier->first; has_uplinks && part < tier->end; ++part) {
      drawing.connect(upper.box_of(above_[part] == no_bundle ? 0 : above_[part] - tier->end),
                      row.box_of(part - tier->first), links().links_of(part));
    }
    upper = row;
  }
  std::vector<std::vector<BoxId>> boxes(access_count());
  for (Access access = 0; access < access_count(); ++access) {
    boxes[access] = {upper.box_of(access)};
  }
  return boxes;
}

std::string TieredNetwork::description() const {
  if (leaves().size() == 1) {
    return "";
  }
  return fmt::format(", {} a leaf, {:g}:1, {} routing", counted(*network_.nodes_per_leaf, "node"),
                     network_.oversubscription, name_of(*network_.routing));
}

std::vector<std::string> TieredNetwork::cautions() const {
  std::vector<std::string> found;
  if (network_.oversubscription > 1 && blocks_ == 1) {
    found.push_back(fmt::format(
        "All nodes share their leaf switches, so cluster.network.oversubscription {}; cluster.network.nodes_per_leaf "
        "spreads them.",
        has_rails() && nodes_ > 1 ? "slows only traffic that changes rail" : "has no effect"));
  }
  if (network_.spine_oversubscription > 1 && tiers_.size() == 1) {
    found.emplace_back(
        "All nodes are in one pod, so cluster.network.spine_oversubscription has no effect; "
        "cluster.network.nodes_per_pod spreads them.");
  }
  return found;
}

}  // namespace fabricsim
