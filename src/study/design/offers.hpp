#pragma once

#include <optional>
#include <vector>

#include "core/workers.hpp"
#include "scenario/scenario.hpp"
#include "study/design/network_design.hpp"

namespace fabricsim {

/// A network with its price.
struct Offer {
  std::optional<NetworkDesign> design;  ///< none for the job's own
  double usd = 0;
  Watts power;
};

Offer own_offer(const Scenario& scenario);

/// Those that can be built and differ from each other, cheapest first; each also with SHARP where the switches have it.
std::vector<Offer> offers_for(const Scenario& scenario, const DesignChoices& choices, const Workers& workers);

}  // namespace fabricsim
