#pragma once

#include <string>

#include "study/collective/collective_study.hpp"

namespace fabricsim {

/// The run as nccl-tests would print it, which `calibrate` reads back. No `ranks` stands for all of the fabric's.
std::string nccl_tests_log(const Fabric& fabric, const std::vector<Rank>& ranks, const CollectiveRun& run);

}  // namespace fabricsim
