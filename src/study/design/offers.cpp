#include "study/design/offers.hpp"

#include <algorithm>

#include "fabric/fabric.hpp"
#include "study/cost/network_bill.hpp"

namespace fabricsim {
namespace {

Offer priced(const Fabric& fabric, const Operations& operations) {
  const NetworkBill bill = network_bill(inventory_of(fabric), operations);
  return {.usd = bill.usd, .power = bill.power};
}

struct FamilyOffers {
  std::vector<Offer> offers;
  std::string problem;  ///< of the first shape that was refused
};

/// Returns why not, where the keys disagree or the topology cautions: that its switches cannot build it, or that a
/// taper has no level to thin.
std::string add_offers(std::vector<Offer>& offers, const Scenario& scenario, NetworkDesign design) {
  try {
    const Fabric fabric(with_network(scenario.cluster, design));
    if (const std::vector<std::string> cautions = fabric.topology().cautions(); !cautions.empty()) {
      return cautions.front();
    }
    Offer offer = priced(fabric, scenario.operations);
    offer.design = design;
    offers.push_back(offer);
    if (network_switch(fabric.cluster()).sharp && !fabric.topology().is_direct()) {
      offer.design->nic.sharp = true;
      offers.push_back(offer);
    }
    return "";
  } catch (const InputError& error) {
    return error.key() + ": " + error.problem();
  }
}

FamilyOffers offers_of_family(const Scenario& scenario, const DesignFamily& family) {
  FamilyOffers found;
  std::vector<NetworkShape> refused;
  for (const NetworkShape& shape : family.shapes) {
    if (std::ranges::any_of(refused, [&](const NetworkShape& wider) { return shape.is_as_thin_as(wider); })) {
      continue;
    }
    if (const std::string problem = add_offers(found.offers, scenario, {family.nic, shape}); !problem.empty()) {
      found.problem = refused.empty() ? problem : found.problem;
      refused.push_back(shape);
    }
  }
  return found;
}

}  // namespace

Offer own_offer(const Scenario& scenario) { return priced(Fabric(scenario.cluster), scenario.operations); }

std::vector<Offer> offers_for(const Scenario& scenario, const DesignChoices& choices, const Workers& workers) {
  const std::vector<DesignFamily> families = design_families(scenario.cluster, choices);
  std::vector<FamilyOffers> found(families.size());
  workers.for_each(families.size(), [&](std::size_t index, int /*thread*/) {
    found[index] = offers_of_family(scenario, families[index]);
  });
  std::vector<Offer> offers;
  for (const FamilyOffers& some : found) {
    offers.insert(offers.end(), some.offers.begin(), some.offers.end());
  }
  if (offers.empty()) {
    throw InputError("none of the networks to choose among suits these nodes; widen the choice. Of the first: " +
                     found.at(0).problem);
  }
  std::ranges::stable_sort(offers, {}, &Offer::usd);
  return offers;
}

}  // namespace fabricsim
