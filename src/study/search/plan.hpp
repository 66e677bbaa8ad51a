#pragma once

#include <optional>
#include <string>
#include <vector>

#include "study/search/layout_search.hpp"

namespace fabricsim {

struct Plan {
  /// Fastest first, and all fit in memory: the best layout of each way to divide the GPUs. Where the fixed keys leave
  /// only one way, its layouts.
  std::vector<JobResult> rows;
  std::optional<JobResult> own;  ///< the job's own layout, which may not fit
  std::string own_problem;       ///< why there is none
  /// Where the fastest leaves GPUs idle or has odd degrees: the plainest that is too close to it to call.
  std::optional<JobResult> plainest;
  std::optional<NearMiss> near_miss;
  int cluster_gpus = 0;
  Count global_batch = 0;  ///< the job's own
  SearchCounts counts;
};

Plan plan(const Scenario& scenario, const SearchOptions& options, std::size_t top, const Workers& workers);

/// Whether two results are of the same layout of one job.
bool same_layout(const JobResult& a, const JobResult& b);

}  // namespace fabricsim
