#pragma once

#include "report/report.hpp"
#include "study/serving/serving_result.hpp"

namespace fabricsim {

Table latency_table(const ServingResult& result);

/// For each role, where its steps and its memory go.
void add_step_tables(std::vector<Block>& blocks, const ServingResult& result);

/// Of each role, the pool that does not fit, or else that does the most work.
std::vector<const PoolResult*> main_pools(const ServingResult& result);

}  // namespace fabricsim
