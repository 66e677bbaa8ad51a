#include <fmt/core.h>

#include <numeric>

#include "core/format.hpp"
#include "core/limits.hpp"
#include "input/launch/import_job.hpp"

namespace fabricsim::launch {
namespace {

constexpr const char* assumed_node = "dgx-h100";

/// The counts of GPUs that a layout can run on.
class Divisions {
 public:
  Divisions(const Training& training, const LaunchedJob& job) : training_(training), job_(job) {}

  Count replica() const {
    const Parallel& parallel = training_.parallel;
    return std::min(Count{parallel.tensor} * parallel.context * parallel.pipeline, limits::gpus);
  }

  /// The data ranks must be a multiple of this.
  Count data_step() const {
    const Parallel& parallel = training_.parallel;
    const auto needed_for = [](Count group, Count inner) {
      return std::min(group / std::gcd(group, inner), limits::gpus);
    };
    const Count experts = Count{parallel.expert} * parallel.expert_tensor.value_or(parallel.tensor);
    const Count for_experts = needed_for(experts, Count{parallel.tensor} * parallel.context);
    const Count for_shards = needed_for(parallel.shard.value_or(1) * job_.shard_groups, parallel.context);
    return std::min(std::lcm(for_experts, for_shards), limits::gpus);
  }

  bool allow(Count gpus) const {
    const Count round = gpus / replica() * training_.micro_batch.value_or(1);
    return gpus > 0 && gpus <= limits::gpus && gpus % (replica() * data_step()) == 0 &&
           training_.global_batch.value_or(round) % round == 0;
  }

  /// The fewest that fill whole nodes, or else the fewest.
  Count fewest(Count per_node) const {
    const Count least = replica() * training_.parallel.data.value_or(data_step());
    const Count whole = std::lcm(least, per_node);
    return allow(whole) && !training_.parallel.data ? whole : least;
  }

 private:
  const Training& training_;
  const LaunchedJob& job_;
};

/// On a cluster that only names its node: as many nodes as the job needs.
Count size_cluster(ImportDraft& draft, const LaunchedJob& job, const Divisions& divisions, Count per_node) {
  if (job.gpus_per_node < per_node && job.gpus_per_node && !draft.user_sets("cluster.gpus_per_node")) {
    per_node = *job.gpus_per_node;
    draft.set("cluster.gpus_per_node", per_node);
  }
  const Count gpus = divisions.allow(job.gpus.value_or(0)) ? job.gpus.value_or(0) : divisions.fewest(per_node);
  if (!job.gpus) {
    draft.assume("", fmt::format("The file does not count its GPUs, so it gets {}, the fewest that its layout can use "
                                 "(cluster.nodes).",
                                 with_commas(gpus)));
  }
  draft.set("cluster.nodes", ceil_div(gpus, per_node));
  return gpus;
}

void add_batch(ImportDraft& draft, const LaunchedJob& job, const Training& training, Count data) {
  if (job.batch_per_rank && !draft.user_sets("training.global_batch")) {
    const Count batch = std::min(*job.batch_per_rank, Count{1} << 31) * data;
    draft.set("training.global_batch", batch);
    draft.assume("", fmt::format("The global batch of {} is {} for each of {}; it does not follow a later change of "
                                 "the cluster.",
                                 with_commas(batch), with_commas(*job.batch_per_rank), counted(data, "data rank")));
  }
  if (job.micro_batches && training.global_batch) {
    draft.set("training.micro_batch", std::max<Count>(1, *training.global_batch / data / *job.micro_batches));
  }
  if (job.pipeline_batch && training.global_batch && *training.global_batch / data > *job.pipeline_batch) {
    draft.warn("The pipeline fills and drains several times in a step, and is simulated as if it did so once.");
  }
  if (job.shard_groups > 1) {
    draft.set("training.parallel.shard", std::max<Count>(1, data * training.parallel.context / job.shard_groups));
  }
}

}  // namespace

Count add_gpus_and_batch(ImportDraft& draft, const LaunchedJob& job) {
  draft.adopt("cluster");
  if (const Tree* of_network = job.keys.find("cluster")) {
    draft.set("cluster", *of_network);
  }
  if (const Cluster given = draft.scenario().cluster; !given.node && given.groups.empty()) {
    draft.set("cluster.node", assumed_node);
    draft.assume("", fmt::format("The file names no hardware, so the nodes are {} (cluster.node).", assumed_node));
  }
  const Scenario scenario = draft.scenario();
  const Training& training = scenario.workload.training;
  const Divisions divisions(training, job);
  const auto gpus_in = [](const Cluster& cluster) {
    Count total = 0;
    for (const NodeGroup& group : node_groups(cluster)) {
      total += Count{group.nodes} * cluster.gpus_per_node.value_or(group.node.gpus);
    }
    return total;
  };
  const Cluster& cluster = scenario.cluster;
  const Count all = gpus_in(cluster);
  Count gpus = all;
  if (cluster.nodes == 1 && cluster.groups.empty() && !draft.user_sets("cluster.nodes")) {
    gpus = size_cluster(draft, job, divisions, all);
  } else if (job.gpus < all && divisions.allow(job.gpus.value_or(0))) {
    // Who sets the nodes means the job to fill them, unless they are the job's own.
    const bool fills =
        draft.user_sets("cluster.nodes") && divisions.allow(all) && all - *job.gpus >= all / cluster.nodes;
    gpus = fills ? all : *job.gpus;
  }
  if (job.gpus && gpus != *job.gpus && !draft.user_sets("cluster.nodes")) {
    draft.warn(fmt::format("The file starts {}, {}; the job has {} (cluster.nodes).", counted(*job.gpus, "GPU"),
                           divisions.allow(*job.gpus) ? "more than the cluster has" : "on which its layout cannot run",
                           with_commas(gpus)));
  }
  const Count data = training.parallel.data.value_or(std::max<Count>(1, gpus / divisions.replica()));
  if (gpus < gpus_in(draft.scenario().cluster)) {
    draft.set("training.parallel.data", data);
  }
  add_batch(draft, job, training, data);
  return data;
}

}  // namespace fabricsim::launch
