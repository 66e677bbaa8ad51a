#include "report/launch/serving_launch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/format.hpp"

namespace fabricsim {
namespace {

std::string replica_comment(const ReplicaLaunch& replica) {
  const bool prefills = replica.role() == server::Role::prefill;
  const Serving& serving = replica.serving();
  const Count gpus = replica.parallel().gpus();
  const std::string role = replica.role() == server::Role::both ? "" : fmt::format(" to {}", name_of(replica.role()));
  return fmt::format(
      "# {}{}, each on {}{}\n",
      counted(prefills ? serving.prefill.value().replicas : serving.replicas.value(), "replica"), role,
      counted(gpus, "GPU"),
      replica.nodes > 1
          ? fmt::format(". On each of its {} nodes set NODE_RANK, from 0, and HEAD, the address of node 0.",
                        replica.nodes)
          : (gpus < replica.node_gpus ? ". Give each on a node its own CUDA_VISIBLE_DEVICES and port." : ""));
}

std::string command_text(const ReplicaLaunch& replica, const EngineCommand& command) {
  std::string text = replica_comment(replica);
  for (const std::string& note : command.notes.all()) {
    text += "# " + note + "\n";
  }
  return text + command.program + " \\\n  " + join(command.options.all(), " \\\n  ") + "\n";
}

}  // namespace

std::string ReplicaLaunch::wide_type() const {
  return pool.setup.recipe.wide == Precision::bf16 ? "bfloat16" : "float16";
}

bool ReplicaLaunch::dispatches() const {
  return parallel().attention_data > 1 && parallel().expert == parallel().stage_gpus();
}

bool ReplicaLaunch::has_two_micro_batches() const {
  return dispatches() && serving().micro_batches.value_or(pool.times->crosses_network() ? 2 : 1) == 2;
}

Count ReplicaLaunch::redundant_experts() const {
  return round_up(model().experts, parallel().expert) - model().experts;
}

std::string ReplicaLaunch::share_of_memory(Bytes size) const {
  return fmt::format("{:.2f}", std::min(size / pool.memory.capacity, 0.99));
}

LaunchSettings serving_settings(const server::Deployment& deployment, const EngineLauncher& launcher) {
  const Cluster& cluster = deployment.fabric().cluster();
  const Serving& serving = deployment.job().serving;
  const int node_gpus = cluster.gpus_per_node.value_or(node_groups(cluster).front().node.gpus);
  LaunchSettings settings{.tool = launcher.tool, .release = launcher.release, .gpus = deployment.gpus()};
  add_nccl_environment(settings, cluster);
  std::vector<std::string> commands;
  std::optional<server::Role> written;
  for (const server::Pool& pool : deployment.pools()) {
    if (std::exchange(written, pool.setup.role) != pool.setup.role) {
      const Count gpus = pool.setup.parallel.gpus();
      const ReplicaLaunch replica{pool, static_cast<int>(ceil_div(gpus, node_gpus)), node_gpus};
      commands.push_back(command_text(replica, launcher.command(replica, settings)));
      settings.obstacles.add(
          {{gpus % replica.nodes != 0,
            fmt::format("needs as many GPUs on each node, and {} do not divide among {}", gpus, replica.nodes)}});
      settings.cautions.add({{replica.redundant_experts() > 0,
                              fmt::format("The experts do not divide into {} groups, so {} of them get a second copy.",
                                          pool.setup.parallel.expert, replica.redundant_experts())}});
    }
  }
  settings.text = join(commands, "\n");
  const WeightFormat format = serving.precision.value();
  settings.obstacles.add({{!deployment.fits(), "needs more memory than the GPUs have"}});
  settings.cautions.add({{serving.engine.launcher != launcher.name,
                          fmt::format("The times are those of {}, which {} does not start; set serving.engine to {}.",
                                      serving.engine.name, launcher.tool, launcher.name)},
                         {format > WeightFormat::fp8,
                          fmt::format("MODEL must be a checkpoint whose weights are {} already.", name_of(format))},
                         {serving.speculation && deployment.job().model.mtp_layers == 0,
                          "The model has no mtp_layers, so DRAFT_MODEL must name an EAGLE head for it."},
                         {serving.prefill.has_value(),
                          "A router must pass each request to a prefill replica, and then to one that decodes."},
                         {!serving.prefill && serving.replicas > 1,
                          "The times take a router that gives each request to the replica with the fewest."}});
  return settings;
}

}  // namespace fabricsim
