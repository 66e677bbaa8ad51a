// What reports ask of joined sites.
#include <fmt/core.h>

#include <algorithm>

#include "core/format.hpp"
#include "fabric/network/topologies/joined_sites.hpp"

namespace fabricsim {

std::string JoinedSites::link_name(LinkId link) const {
  for (int site = 0; site < site_count(); ++site) {
    if (link < sites_[site].network->links().end_link()) {
      return fmt::format("site {} {}", site, sites_[site].network->link_name(link));
    }
  }
  int lower = links().bundle_of(link) - first_long_bundle_;
  int higher = 1;
  for (; lower >= higher; ++higher) {
    lower -= higher;
  }
  return links().name(link, fmt::format("site {}", lower), fmt::format("site {}", higher));
}

/// Each site pairs off what it can, and the long links take what they can of the rest.
Bandwidth JoinedSites::bisection(std::span<const Halves> halves) const {
  Bandwidth inside;
  Halves left;
  std::array<int, 2> sites_with_more{};
  for (const Site& site : sites_) {
    const std::span own = halves.subspan(site.first_access, site.network->access_count());
    inside += site.network->bisection(own);
    Bandwidth surplus;
    for (const Halves& access : own) {
      surplus += access[0] - access[1];
    }
    const std::size_t half = surplus > Bandwidth() ? 0 : 1;
    left[half] += half == 0 ? surplus : Bandwidth() - surplus;
    sites_with_more[half] += surplus != Bandwidth() ? 1 : 0;
  }
  // A site that is itself cut in two passes traffic on.
  const int evenly_cut = site_count() - sites_with_more[0] - sites_with_more[1];
  const int crossing = sites_with_more[0] * sites_with_more[1] + evenly_cut * std::ranges::min(sites_with_more);
  return inside + std::min({left[0], left[1], crossing * described_.bandwidth});
}

void JoinedSites::add_parts(Inventory& parts) const {
  for (const Site& site : sites_) {
    site.network->add_parts(parts);
  }
  parts.notes.emplace_back("The links between the sites are leased, and not among these parts.");
  std::ranges::sort(parts.notes);
  parts.notes.erase(std::unique(parts.notes.begin(), parts.notes.end()), parts.notes.end());
}

std::vector<std::vector<BoxId>> JoinedSites::draw(Drawing& drawing) const {
  const BoxId top = drawing.add_wide_box("long links");
  const Drawing::Row row = drawing.add_row("site", "sites", site_count(), ceil_div(site_count(), Drawing::most_boxes));
  std::vector<std::vector<BoxId>> boxes;
  for (int site = 0; site < site_count(); ++site) {
    boxes.insert(boxes.end(), sites_[site].network->access_count(), {row.box_of(site)});
    for (int other = 0; other < site_count(); ++other) {
      if (other != site) {
        drawing.connect(top, row.box_of(site), long_link(site, other));
      }
    }
  }
  return boxes;
}

std::string JoinedSites::description() const {
  return fmt::format("{}, in each of {} sites that are {} apart", first().description(), site_count(),
                     human(described_.latency));
}

std::vector<std::string> JoinedSites::cautions() const { return first().cautions(); }

}  // namespace fabricsim
