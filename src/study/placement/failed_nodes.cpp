#include "study/placement/failed_nodes.hpp"

#include <fmt/core.h>

#include <set>

#include "fabric/ranks.hpp"

namespace fabricsim {
namespace {

bool is_enough_for(const Workload& workload, std::size_t gpus) {
  const auto* job = std::get_if<TrainingJob>(&workload.work);
  if (job == nullptr) {
    return false;
  }
  const Parallel& parallel = job->training.parallel;
  return parallel.data &&
         1.0 * *parallel.data * parallel.tensor * parallel.context * parallel.pipeline <= static_cast<double>(gpus);
}

}  // namespace

JobRanks ranks_for(const Fabric& fabric, std::span<const Rank> given, const Workload& workload) {
  std::vector<Rank> whole = on_whole_nodes(fabric, {given.begin(), given.end()});
  if (whole.size() == given.size() || !is_enough_for(workload, whole.size())) {
    return {{given.begin(), given.end()}};
  }
  std::set<int> failed;
  for (const Rank rank : given) {
    if (fabric.speed(rank) <= 0) {
      failed.insert(fabric.node_of(rank));
    }
  }
  const std::string nodes = exact_text(IndexList{{failed.begin(), failed.end()}});
  return {std::move(whole), failed.size() == 1 ? fmt::format("Node {} has a failed GPU, and is left out.", nodes)
                                               : fmt::format("Nodes {} have failed GPUs, and are left out.", nodes)};
}

}  // namespace fabricsim
