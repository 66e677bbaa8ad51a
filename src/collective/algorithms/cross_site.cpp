// Cross-site. A reduce-scatter inside each site, an exchange of the shares between the sites, and an all-gather inside.
// Each byte crosses a long link once, where a ring through both of two sites would take it across twice.
//
//     0 - 1 - 2 - 3     inside site 0
//     #   #   #   #     every site with every other, at once
//     4 - 5 - 6 - 7     inside site 1
#include <algorithm>

#include "collective/algorithms/algorithms.hpp"

namespace fabricsim {
namespace {

enum SiteLevel { inside_sites, between_sites };

Stage inside_site_stage(const Request& request, Operation operation) {
  Profile site = request.group;
  site.ranks = site.sites.most_ranks;
  site.islands = site.sites.most_islands;
  const Request inside{site, operation, request.size, request.protocol};
  Stage stage = ring_stages(inside).front();
  stage.pattern = pattern_of(Algorithm::cross_site, inside_sites);
  return stage;
}

void ring_in_site(LoadWriter& writer, const SitePart& site) {
  if (site.islands.size() == 1) {
    writer.ring_inside(site.islands.front(), 1);
    return;
  }
  for (const Island& island : site.islands) {
    writer.ring_leaving(island);
    writer.through_nics(island, {.in = 1});
  }
  writer.around(site.islands, 1);
}

/// For each byte of the phase, a site sends one for each rank of the largest: over all its NICs, and evenly to the
/// others.
void exchange_between_sites(LoadWriter& writer) {
  const std::vector<SitePart>& sites = writer.placement().sites();
  const Topology& topology = writer.placement().fabric().topology();
  const double sent = std::ranges::max(sites, {}, &SitePart::ranks).ranks;
  std::vector<Endpoint> endpoints;
  for (int site = 0; site < std::ssize(sites); ++site) {
    for (const Island& island : sites[site].islands) {
      const double share = 1.0 * island.ranks / sites[site].ranks;
      writer.through_nics(island, {sent * share, sent * share});
      for (const Host& host : island.hosts) {
        for (const NicShare& nic : host.subset->nics) {
          const double amount = share * nic.share * (host.subset->nic_rate / island.nic_rate);
          endpoints.push_back({topology.access_of({host.node, nic.nic}), site, amount, amount});
        }
      }
    }
  }
  writer.all_to_all_between(endpoints, sent / static_cast<double>(sites.size() - 1));
}

}  // namespace

Stages cross_site_stages(const Request& request) {
  const SiteProfile& sites = request.group.sites;
  Stages stages;
  if (sites.most_ranks > 1 && request.operation != Operation::all_gather) {
    stages.push_back(inside_site_stage(request, Operation::reduce_scatter));
  }
  if (sites.count > 1) {
    // The site with most ranks has most to give to a gather. A sum is shared out evenly.
    const double share =
        request.operation == Operation::all_reduce ? 1.0 / sites.count : 1.0 * sites.most_ranks / request.group.ranks;
    stages.push_back({.pattern = pattern_of(Algorithm::cross_site, between_sites),
                      .bytes = request.size * request.passes() * share * (sites.count - 1) / sites.most_ranks,
                      .setup = request.passes() * request.network_hop(request.costs().ring),
                      .channels = request.channels_for(request.group.network_rate / request.group.widest)});
  }
  if (sites.most_ranks > 1 && request.operation != Operation::reduce_scatter) {
    stages.push_back(inside_site_stage(request, Operation::all_gather));
  }
  return stages;
}

void cross_site_loads(LoadWriter& writer, int variant) {
  if (variant == between_sites) {
    exchange_between_sites(writer);
    return;
  }
  for (const SitePart& site : writer.placement().sites()) {
    ring_in_site(writer, site);
  }
}

}  // namespace fabricsim
