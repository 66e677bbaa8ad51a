#include "study/design/offers.hpp"

#include <algorithm>
#include <span>

#include "fabric/fabric.hpp"
#include "study/cost/network_bill.hpp"

namespace fabricsim {
namespace {

Offer priced(const Fabric& fabric, const Operations& operations) {
  const NetworkBill bill = network_bill(inventory_of(fabric), operations);
  return {.usd = bill.usd, .power = bill.power};
}

/// Nothing where the keys disagree, or the topology cautions: that its switches cannot build it, or that a taper has no
/// level to thin.
std::vector<Offer> offers_of(const Scenario& scenario, NetworkDesign design) {
  try {
    const Fabric fabric(with_network(scenario.cluster, design).first);
    if (!fabric.topology().cautions().empty()) {
      return {};
    }
    std::vector offers{priced(fabric, scenario.operations)};
    offers.front().design = design;
    if (network_switch(fabric.cluster()).sharp && design.topology != NetworkTopology::torus) {
      design.nic.sharp = true;
      offers.push_back({design, offers.front().usd, offers.front().power});
    }
    return offers;
  } catch (const InputError&) {
    return {};
  }
}

/// The designs differ only in their upper tapers. Where one of those has no effect, no steeper one is tried.
std::vector<Offer> offers_of_family(const Scenario& scenario, std::span<const NetworkDesign> family) {
  std::vector<Offer> offers;
  bool has_spines = true;
  bool has_core = true;
  for (const NetworkDesign& design : family) {
    if ((design.spine_taper > 1 && !has_spines) || (design.core_taper > 1 && !has_core)) {
      continue;
    }
    const std::vector<Offer> found = offers_of(scenario, design);
    if (found.empty() && (design.core_taper > 1 || design.spine_taper > 1)) {
      (design.core_taper > 1 ? has_core : has_spines) = false;
    }
    offers.insert(offers.end(), found.begin(), found.end());
  }
  return offers;
}

}  // namespace

Offer own_offer(const Scenario& scenario) { return priced(Fabric(scenario.cluster), scenario.operations); }

std::vector<Offer> offers_for(const Scenario& scenario, const DesignChoices& choices, const Workers& workers) {
  const std::vector<NetworkDesign> designs = network_designs(scenario.cluster, choices);
  std::vector<std::span<const NetworkDesign>> families;
  for (const NetworkDesign& design : designs) {
    if (design.spine_taper == 1 && design.core_taper == 1) {
      families.emplace_back(&design, 0);
    }
    families.back() = {families.back().data(), families.back().size() + 1};
  }
  std::vector<std::vector<Offer>> found(families.size());
  workers.for_each(families.size(), [&](std::size_t index, int /*thread*/) {
    found[index] = offers_of_family(scenario, families[index]);
  });
  std::vector<Offer> offers;
  for (const std::vector<Offer>& some : found) {
    offers.insert(offers.end(), some.begin(), some.end());
  }
  std::ranges::stable_sort(offers, {}, &Offer::usd);
  return offers;
}

}  // namespace fabricsim
