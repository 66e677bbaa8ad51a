#pragma once

#include "scenario/key.hpp"
#include "workload/serving/serving.hpp"

namespace fabricsim {

inline constexpr std::string_view engine_catalog = "workloads/engines";

Keys keys_of(ServingEngine& engine);
Keys keys_of(Serving& serving);

}  // namespace fabricsim
