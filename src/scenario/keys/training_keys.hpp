#pragma once

#include "model/model.hpp"
#include "scenario/key.hpp"
#include "workload/training/training.hpp"

namespace fabricsim {

inline constexpr std::string_view model_catalog = "workloads/models";
inline constexpr std::string_view framework_catalog = "workloads/frameworks";

Keys keys_of(Model& model);
Keys keys_of(Framework& framework);
Keys keys_of(Training& training);

}  // namespace fabricsim
