#include "workload/training/layout/job_spread.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/format.hpp"
#include "workload/training/layout/arrangement.hpp"
#include "workload/training/setup.hpp"

namespace fabricsim {

const GroupSpread* JobSpread::groups_of(Part part) const {
  const auto found = std::ranges::find(groups, part, &GroupSpread::part);
  return found == groups.end() ? nullptr : &*found;
}

std::vector<Part> JobSpread::misplaced_parts() const {
  std::vector<Part> parts;
  for (const GroupSpread& spread : groups) {
    if (spread.is_misplaced()) {
      parts.push_back(spread.part);
    }
  }
  return parts;
}

std::string JobSpread::straddling_text(const GroupSpread& spread) const {
  const std::string_view name = name_of(spread.part);
  return fmt::format("{} of the {} {} groups of {} straddle{} {}", with_commas(spread.straddling),
                     with_commas(spread.groups), name.substr(0, name.find('_')), counted(spread.size, "GPU"),
                     spread.straddling == 1 ? "s" : "", domains_are_nodes ? "nodes" : "NVLink domains");
}

std::string JobSpread::straddling_remedy(const GroupSpread& spread) const {
  if (domains_are_nodes) {
    return fmt::format("use a size that divides the {} of a node", counted(widest_domain, "GPU"));
  }
  return is_listed ? "list the nodes so that each group has one domain's"
                   : fmt::format(
                         "the domains hold only {} whole, so use smaller groups, or more nodes and leave the "
                         "rest of each domain idle",
                         with_commas(spread.groups - spread.straddling));
}

namespace trainer {
namespace {

GroupSpread group_spread(const Setup& setup, Peers peers, Part part) {
  const Hardware& hardware = setup.hardware;
  const Grouping grouping = setup.grouping(peers);
  GroupSpread spread{part, grouping.size, setup.layout.gpus() / grouping.size};
  spread.would_fit = extent_of(setup.layout, grouping.stride * grouping.size) <= hardware.widest_domain();
  const auto domain_at = [&](int place) { return hardware.fabric().domain_of(hardware.rank(place)); };
  for (int index = 0; index < spread.groups; ++index) {
    const int first = index / grouping.stride * grouping.stride * grouping.size + index % grouping.stride;
    int member = 1;
    while (member < grouping.size && domain_at(first + member * grouping.stride) == domain_at(first)) {
      ++member;
    }
    spread.straddling += member < grouping.size ? 1 : 0;
  }
  return spread;
}

}  // namespace

JobSpread spread_of(const Setup& setup) {
  const Hardware& hardware = setup.hardware;
  const Fabric& fabric = hardware.fabric();
  const Layout& layout = setup.layout;
  JobSpread spread{.domains = 0,
                   .widest_domain = hardware.widest_domain(),
                   .domains_are_nodes = hardware.widest_domain() <= hardware.node_size(),
                   .is_listed = hardware.is_listed(),
                   .has_usual_order = layout.has_usual_order()};
  for (const auto& [peers, part] : {std::pair{Peers::tensor, Part::tensor_communication},
                                    {Peers::context, Part::context_communication},
                                    {Peers::expert, Part::expert_communication}}) {
    if (setup.size_of(peers) > 1) {
      spread.groups.push_back(group_spread(setup, peers, part));
    }
  }
  std::vector<bool> has_domain(fabric.node_count());
  const auto site_at = [&](int place) { return fabric.place(fabric.node_of(hardware.rank(place))).site; };
  for (int place = 0; place < layout.gpus(); ++place) {
    has_domain[fabric.domain_of(hardware.rank(place))] = true;
    const int in_stage = place % layout.stage_gpus();
    spread.data_crosses_sites |= site_at(place) != site_at(place - in_stage + in_stage % layout.tensor);
    spread.pipeline_crosses_sites |= site_at(place) != site_at(in_stage);
  }
  spread.domains = static_cast<int>(std::ranges::count(has_domain, true));
  return spread;
}

std::vector<std::string> placement_cautions(const Setup& setup, const JobSpread& spread) {
  std::vector<std::string> cautions;
  for (const GroupSpread& groups : spread.groups) {
    if (groups.is_misplaced()) {
      cautions.push_back(fmt::format("{}, and the whole job waits for the network there; {}.",
                                     spread.straddling_text(groups), spread.straddling_remedy(groups)));
    }
  }
  if (setup.training.sync_every > 1) {
    cautions.emplace_back(setup.sites == 1 ? "The job lies within one site, so training.sync_every has no effect."
                                           : "The step includes its share of the sync between sites. What rare syncs "
                                             "cost in loss for each token is not modelled.");
  }
  return cautions;
}

}  // namespace trainer
}  // namespace fabricsim
