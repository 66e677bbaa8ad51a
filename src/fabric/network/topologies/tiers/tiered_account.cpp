#include <algorithm>

#include "core/format.hpp"
#include "fabric/network/topologies/tiers/tiered_network.hpp"

// The part of TieredNetwork that names, draws and describes it.
namespace fabricsim {

std::string TieredNetwork::link_name(LinkId link) const {
  const int bundle = links().bundle_of(link);
  const Tier& tier = *std::ranges::upper_bound(tiers_, bundle, {}, &Tier::end);
  const int planes = tier.first == 0 ? 1 : layout_.planes();
  std::string part = fmt::format("{} {}", tier.one, (bundle - tier.first) / planes);
  if (planes > 1) {
    part += fmt::format(" of plane {}", (bundle - tier.first) % planes);
  }
  return links().name(link, part, std::string(tier.above));
}

std::vector<std::vector<BoxId>> TieredNetwork::draw(Drawing& drawing) const {
  const int planes = layout_.planes();
  Drawing::Row upper;
  if (has_uplinks()) {
    upper = planes > 1 ? drawing.add_row("plane", "planes", planes, ceil_div(planes, Drawing::most_boxes))
                       : Drawing::Row{drawing.add_wide_box(std::string(tiers_.back().top))};
  }
  for (std::size_t left = tiers_.size(); left > 0; --left) {
    const Tier& tier = tiers_[left - 1];
    // The planes of a pod share its box. Each leaf has its own while they are few, and after that whole blocks do.
    const bool is_lowest = tier.first == 0;
    const int in_part = is_lowest ? 1 : planes;
    Count per_box = round_up(ceil_div(tier.size() / in_part, Drawing::most_boxes), is_lowest ? layout_.leaves() : 1);
    per_box = is_lowest && tier.size() <= 2 * Drawing::most_boxes ? 1 : per_box;
    Drawing::Row row = drawing.add_row(tier.one, tier.many, tier.size() / in_part, per_box);
    row.per_box *= in_part;
    for (int part = tier.first; has_uplinks() && part < tier.end; ++part) {
      if (links()[part].cables > 0) {
        drawing.connect(upper.box_of(holder_of(tier, part)), row.box_of(part - tier.first), links().links_of(part));
      }
    }
    upper = row;
  }
  std::vector<std::vector<BoxId>> boxes(access_count());
  for (int leaf = 0; leaf < leaves().end; ++leaf) {
    if (std::vector<BoxId>& own = boxes[leaf / layout_.ports]; own.empty() || own.back() != upper.box_of(leaf)) {
      own.push_back(upper.box_of(leaf));
    }
  }
  return boxes;
}

std::string TieredNetwork::description() const {
  std::string text = layout_.planes() > 1 ? ", " + counted(layout_.planes(), "plane") : "";
  text += layout_.ports > 1 ? fmt::format(", {} ports a NIC", layout_.ports) : "";
  if (!has_uplinks()) {
    return text;
  }
  std::vector<std::string> tapers;
  tapers.reserve(tiers_.size());
  for (const Tier& tier : tiers_) {
    tapers.push_back(fmt::format("{:.3g}:1", tier.taper));
  }
  return fmt::format("{}, {} a leaf, {}, {} routing", text, counted(*network_.nodes_per_leaf, "node"),
                     join(tapers, " then "), name_of(*network_.routing));
}

std::vector<std::string> TieredNetwork::cautions() const {
  std::vector<std::string> found;
  if (network_.oversubscription > 1 && blocks_ == 1) {
    found.push_back(fmt::format(
        "All nodes share their leaf switches, so cluster.network.oversubscription {}; cluster.network.nodes_per_leaf "
        "spreads them.",
        has_uplinks() && nodes_ > 1 ? "slows only traffic that changes rail" : "has no effect"));
  }
  if (network_.spine_oversubscription > 1 && tiers_.size() == 1) {
    found.emplace_back(
        "All nodes are in one pod, so cluster.network.spine_oversubscription has no effect; "
        "cluster.network.nodes_per_pod spreads them.");
  }
  return found;
}

void TieredNetwork::add_nic_cables(Inventory& parts) const {
  const bool is_copper = std::min(nodes_, *network_.nodes_per_leaf) <= copper_nodes_;
  for (const NicLot& ports : nic_cables_) {
    parts.add(CableLot{"NIC to leaf", ports.speed, is_copper, false, ports.count});
  }
}

void TieredNetwork::add_global_cables(Inventory& parts) const {
  Count ends = 0;
  for (int group = leaves().end; group < links().size(); ++group) {
    ends += links()[group].cables;
  }
  parts.add(CableLot{"group to group", layout_.uplink_speed, false, true, ends / 2});
}

void TieredNetwork::check_groups(std::vector<std::string>& cautions) const {
  const Tier& groups = tiers_.back();
  const Count most = links()[groups.first].cables + 1;
  if (const Count count = groups.size() / layout_.planes(); tiers_.size() > 1 && count > most) {
    cautions.push_back(fmt::format(
        "No such network can be built: a group has {} and so reaches at most {} groups, or {}, where this has {} "
        "groups. It is simulated as if each reached every other; a fat tree can grow further.",
        counted(most - 1, "global link"), with_commas(most),
        counted(most * groups.blocks * *network_.nodes_per_leaf, "node"), with_commas(count)));
  }
}

}  // namespace fabricsim
