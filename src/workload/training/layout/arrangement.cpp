#include "workload/training/layout/arrangement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "core/format.hpp"
#include "workload/training/layout/layout_rules.hpp"

namespace fabricsim::trainer {
namespace {

/// How far apart the ranks of each degree stand.
std::array<int, 4> strides_of(const Layout& layout) {
  std::array<int, 4> strides{};
  int stride = 1;
  for (const Degree degree : layout.order) {
    strides[static_cast<std::size_t>(degree)] = stride;
    stride *= layout.size_of(degree);
  }
  return strides;
}

Degree outermost_degree(const Layout& layout) {
  const auto found = std::find_if(layout.order.rbegin(), layout.order.rend(),
                                  [&](Degree degree) { return layout.size_of(degree) > 1; });
  return found == layout.order.rend() ? Degree::data : *found;
}

bool shares_evenly(const Hardware& hardware, int sites, int gpus) {
  return std::ranges::all_of(std::span(hardware.sites()).first(sites),
                             [&](const Hardware::Run& site) { return site.size >= gpus / sites; });
}

/// The fewest sites that can each take an equal part of the outermost degree; 1 if there are none such.
int sites_to_fill(const Hardware& hardware, const Layout& layout) {
  for (int sites = 1; sites <= std::ssize(hardware.sites()) && !hardware.is_listed(); ++sites) {
    if (layout.size_of(outermost_degree(layout)) % sites == 0 && shares_evenly(hardware, sites, layout.gpus())) {
      return sites;
    }
  }
  return 1;
}

/// Runs of whole nodes that hold whole groups and fit a domain, largest first. Groups that talk most are served first.
/// Empty where the domains are made of such runs already.
std::vector<int> packing_units(const Hardware& hardware, const Layout& layout) {
  if (hardware.is_listed() || hardware.widest_domain() <= hardware.node_size()) {
    return {};
  }
  std::vector<int> units{hardware.node_size()};
  for (const int places :
       {layout.tensor, layout.expert > 1 ? layout.expert * layout.expert_tensor : 1, layout.tensor * layout.context,
        layout.shard < layout.replicas() ? layout.tensor * layout.shard : 1}) {
    const Count unit = std::lcm<Count, Count>(units.front(), extent_of(layout, places));
    if (unit > units.front() && unit <= hardware.widest_domain()) {
      units.insert(units.begin(), static_cast<int>(unit));
    }
  }
  units.pop_back();
  return units.empty() || hardware.domain_divisor() % units.front() == 0 ? std::vector<int>() : units;
}

void append_packed(std::vector<Rank>& ranks, const Hardware& hardware, Hardware::Run site, std::vector<int> units) {
  std::vector<Hardware::Run> domains = hardware.domains();
  std::erase_if(domains,
                [&](Hardware::Run one) { return one.first < site.first || one.first >= site.first + site.size; });
  units.push_back(1);
  for (const int unit : units) {
    for (Hardware::Run& left : domains) {
      for (const int end = left.first + left.size / unit * unit; left.first < end; --left.size) {
        ranks.push_back(hardware.rank(left.first++));
      }
    }
  }
}

/// In the order of the job's own ranks, with the GPUs that stay idle last.
std::vector<Rank> ranks_to_fill(const Hardware& hardware, const std::vector<int>& units, int sites, int gpus) {
  std::vector<Rank> ranks;
  std::vector<Rank> spare;
  for (int site = 0; site < std::ssize(hardware.sites()); ++site) {
    const std::size_t quota = ranks.size() + gpus / sites;
    append_packed(ranks, hardware, hardware.sites()[site], units);
    if (sites > 1 && site < sites) {
      spare.insert(spare.end(), ranks.begin() + static_cast<std::ptrdiff_t>(quota), ranks.end());
      ranks.resize(quota);
    }
  }
  ranks.insert(ranks.end(), spare.begin(), spare.end());
  return ranks;
}

std::vector<Rank> by_place(const std::vector<Rank>& ranks, const Layout& layout) {
  const std::array strides = strides_of(layout);
  std::vector<Rank> placed = ranks;
  for (int place = 0; place < layout.gpus(); ++place) {
    int position = 0;
    int rest = place;
    for (const Degree degree : pipeline_outermost) {
      position += rest % layout.size_of(degree) * strides[static_cast<std::size_t>(degree)];
      rest /= layout.size_of(degree);
    }
    placed[place] = ranks[position];
  }
  return placed;
}

std::optional<InputError> sites_problem(const Hardware& hardware, const Layout& layout, int sites) {
  const auto problem = [&](const char* key, const std::string& text) {
    return InputError(key,
                      fmt::format("with sync_every each of the {} sites trains copies of its own, {}", sites, text));
  };
  if (sites > hardware.fabric().cluster().site_count()) {
    return InputError("training.sync_every", "needs the nodes of each site together; list them site by site");
  }
  if (layout.data % sites != 0) {
    return problem("training.parallel",
                   fmt::format("but data {} is not a multiple of {}; make it one", layout.data, sites));
  }
  if (outermost_degree(layout) != Degree::data) {
    return problem("training.parallel.order", "so it must end in dp; use tp-cp-pp-dp");
  }
  if (!shares_evenly(hardware, sites, layout.gpus())) {
    return problem("training.parallel", fmt::format("but not all have {}; lower data, or even out the sites",
                                                    counted(layout.gpus() / sites, "GPU")));
  }
  if (layout.shard < layout.replicas() && layout.replicas() / sites % layout.shard != 0) {
    return problem("training.parallel.shard", fmt::format("so it must divide {}", layout.replicas() / sites));
  }
  if (layout.stage_gpus() / sites % (layout.expert * layout.expert_tensor) != 0) {
    return problem("training.parallel.expert",
                   fmt::format("so expert x expert_tensor must divide the {} of a stage there",
                               counted(layout.stage_gpus() / sites, "GPU")));
  }
  return std::nullopt;
}

Layout with_order_for_sites(Layout layout, const Training& training) {
  layout.order = training.parallel.order ? layout.order : data_outermost;
  return layout;
}

}  // namespace

int training_sites(const Hardware& hardware, const Training& training) {
  return training.sync_every > 1 ? static_cast<int>(hardware.sites().size()) : 1;
}

std::optional<InputError> placing_problem(const Hardware& hardware, const Model& model, const Training& training) {
  const int sites = training_sites(hardware, training);
  if (auto problem = layout_problem(model, training, hardware.size()); problem || sites == 1) {
    return problem;
  }
  return sites_problem(hardware, with_order_for_sites(filled_layout(model, training, hardware.size()), training),
                       sites);
}

Layout layout_on(const Hardware& hardware, const Model& model, const Training& training) {
  const Layout layout = layout_of(model, training, hardware.size());
  if (training_sites(hardware, training) == 1) {
    return layout;
  }
  if (const std::optional<InputError> problem = placing_problem(hardware, model, training)) {
    throw InputError(*problem);
  }
  return with_order_for_sites(layout, training);
}

int extent_of(const Layout& layout, int places) {
  const std::array strides = strides_of(layout);
  int extent = 1;
  for (const Degree degree : {Degree::tensor, Degree::context, Degree::data}) {
    const int size = layout.size_of(degree);
    // A group that does not divide a degree runs on into the next.
    const int taken = size % places == 0 || degree == Degree::data ? places : size;
    extent = taken > 1 ? std::max(extent, taken * strides[static_cast<std::size_t>(degree)]) : extent;
    places /= std::gcd(places, taken);
  }
  return extent;
}

std::shared_ptr<const Hardware> arranged_for(const Hardware& hardware, const Layout& layout, int sites) {
  sites = sites > 1 ? sites : sites_to_fill(hardware, layout);
  const std::vector<int> units = packing_units(hardware, layout);
  std::vector<int> name = units;
  if (sites > 1) {
    name.insert(name.end(), {-1, sites, layout.gpus()});
  }
  if (!layout.has_usual_order()) {
    const std::array strides = strides_of(layout);
    name.insert(name.end(), {-2, layout.tensor, layout.context, layout.data, layout.pipeline});
    name.insert(name.end(), strides.begin(), strides.end());
  }
  if (name.empty()) {
    return nullptr;
  }
  return hardware.rearranged(name,
                             [&] { return by_place(ranks_to_fill(hardware, units, sites, layout.gpus()), layout); });
}

}  // namespace fabricsim::trainer
