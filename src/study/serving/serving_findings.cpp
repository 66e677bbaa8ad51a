#include "study/serving/serving_findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/format.hpp"
#include "study/analysis/cluster_cautions.hpp"
#include "study/serving/serving_range.hpp"

namespace fabricsim {
namespace {

using server::Obstacle;
using server::Role;
using server::StepPart;

/// Below so many rows, a GEMM takes as long as reading its weights does.
double rows_that_pay_for_weights(const Gpu& gpu, const StoredWeights& weights) {
  return peak_flops(gpu, weights.matmul) * (weights.size / gpu.memory.bandwidth) / Flops(2);
}

std::string token_cause(const server::Pool& pool, const PoolResult& result, StepPart part) {
  const server::StepShape shape = result.decode_step.value().shape;
  const Model& model = pool.setup.model;
  const double queries = 1.0 * (1 + pool.setup.drafts()) / pool.setup.parallel.pipeline;
  switch (part) {
    case StepPart::attention:
      return fmt::format("attention over the cache; {} would help",
                         pool.setup.cached_size > Bytes(1) ? "an fp8 cache or faster GPUs" : "faster GPUs");
    case StepPart::dense:
      return shape.decodes * queries < rows_that_pay_for_weights(*pool.gpu, pool.setup.dense)
                 ? fmt::format(
                       "GEMMs that wait for their weights; {}more tensor ranks would help, and more users cost little",
                       pool.setup.dense.size >= Bytes(1) ? "narrower weights or " : "")
                 : "the math of GEMMs; a narrower precision or faster GPUs would help";
    case StepPart::experts:
      return shape.all_decodes * queries * static_cast<double>(model.active_experts()) /
                         static_cast<double>(model.experts) <
                     rows_that_pay_for_weights(*pool.gpu, pool.setup.recipe.served.experts)
                 ? "reading the experts that a batch touches; spreading them over more GPUs would help"
                 : "the math of the experts; a narrower precision or faster GPUs would help";
    case StepPart::prefill:
      return pool.setup.role == Role::decode ? "computing evicted requests again; a lower serving.max_batch would help"
                                             : "other requests' prompts; separate prefill or prefix hits would help";
    case StepPart::tensor_communication:
      return "tensor-parallel all-reduces; fewer tensor ranks or faster links would help";
    case StepPart::expert_communication:
      return "sending tokens to their experts; faster links, or experts within one NVLink domain, would help";
    default:
      return label_of(part);
  }
}

std::string queue_cause(const ModelServer& server, const ServingResult& result) {
  constexpr double often = 0.3;
  for (const PoolResult& pool : result.pools) {
    const auto share = [&](Obstacle obstacle) { return pool.obstructed[static_cast<std::size_t>(obstacle)]; };
    if (share(Obstacle::cache) > often) {
      return fmt::format("The cache is full, with room for {} on a replica, so others wait. ",
                         counted(pool.holds, "request"));
    }
    if (share(Obstacle::batch) > often) {
      return fmt::format("Requests wait for a place in a batch of {} (serving.max_batch). ",
                         with_commas(pool.peak_batch));
    }
    if (pool.role == Role::prefill && share(Obstacle::tokens) > 2 * often) {
      return fmt::format("Prompts wait for the prefill GPUs, which are busy {} of the time. ", percent(pool.busy));
    }
  }
  if (const auto& transfers = server.deployment().transfers();
      transfers && result.transferring > result.ttft.mean / 2) {
    return fmt::format("Moving the cache takes {} of the time to the first token; its tightest link is a {}. ",
                       percent(result.transferring / result.ttft.mean),
                       server.deployment().fabric().link_kind(transfers->tightest));
  }
  return "";
}

bool fits_with(ServingJob job, const server::Pool& pool, const ServingParallel& parallel) {
  const Role role = pool.setup.role;
  (role == Role::prefill ? job.serving.prefill.value().parallel.value() : job.serving.parallel) = parallel;
  return !layers::split_problem(job.model, {.tensor = parallel.tensor}) && parallel.pipeline <= job.model.layers &&
         replica_memory(replica_setup(job, role, *pool.gpu), pool.gpu->memory.size).fits();
}

}  // namespace

std::string label_of(StepPart part) {
  constexpr std::array labels{"attention",
                              "dense GEMMs",
                              "experts",
                              "small kernels",
                              "tensor-parallel traffic",
                              "expert traffic",
                              "pipeline sends",
                              "waiting for the slowest stage",
                              "the host",
                              "others' prompts"};
  return labels[static_cast<std::size_t>(part)];
}

std::string serving_bottleneck(const ModelServer& server, const ServingResult& result) {
  const std::string queue = queue_cause(server, result);
  const auto largest = [](const server::StepParts& parts) {
    return std::ranges::max(all_values<StepPart>(), {}, [&](StepPart part) { return parts[part]; });
  };
  for (std::size_t index = 0; index < result.pools.size(); ++index) {
    if (result.pools[index].decode_step) {
      const StepPart part = largest(result.token_parts);
      return fmt::format("{}{} of the time for each token goes to {}.", queue,
                         percent(result.token_parts[part] / result.tpot.mean),
                         token_cause(server.deployment().pools()[index], result.pools[index], part));
    }
  }
  const server::StepParts& parts = result.pools.front().prefill_step.value().parts;
  return fmt::format("{}{} of a prefill step goes to {}.", queue, percent(parts[largest(parts)] / parts.total()),
                     label_of(largest(parts)));
}

std::string serving_memory_advice(const ModelServer& server) {
  const server::Deployment& deployment = server.deployment();
  const server::Pool& pool =
      *std::ranges::find_if(deployment.pools(), [](const server::Pool& one) { return !one.memory.fits(); });
  const int widest = std::max(pool.setup.parallel.tensor, node_groups(deployment.fabric().cluster()).front().node.gpus);
  for (ServingParallel parallel = pool.setup.parallel; parallel.pipeline <= pool.setup.model.layers;) {
    const bool widens =
        2 * parallel.tensor <= widest && !layers::split_problem(pool.setup.model, {.tensor = 2 * parallel.tensor});
    (widens ? parallel.tensor : parallel.pipeline) *= 2;
    if (fits_with(deployment.job(), pool, parallel)) {
      return fmt::format("Set serving.{0}parallel.tensor={1}{2}, for {3} in a replica; or narrow the weights.",
                         pool.setup.role == Role::prefill ? "prefill." : "", parallel.tensor,
                         parallel.pipeline > 1 ? fmt::format(" and pipeline={}", parallel.pipeline) : "",
                         counted(parallel.gpus(), "GPU"));
    }
  }
  return "No tensor or pipeline degree is enough; narrow the weights or the cache, or shorten the requests.";
}

std::vector<std::string> serving_cautions(const ModelServer& server, const ServingResult& result) {
  const server::Deployment& deployment = server.deployment();
  const Serving& serving = deployment.job().serving;
  std::vector<std::string> cautions = cluster_cautions(deployment.fabric());
  if (const std::vector<std::string> unchecked = unchecked_in(deployment); !unchecked.empty()) {
    cautions.push_back(fmt::format("No run that the engines were fitted to has {}, so the ranges are wider.",
                                   join(unchecked, ", or ")));
  }
  const server::Pool& pool = deployment.pools().back();
  const WeightFormat format = serving.precision.value();
  if (format > WeightFormat::fp16 && format < WeightFormat::w4a16 &&
      pool.setup.recipe.served.experts.matmul == pool.setup.recipe.wide) {
    cautions.push_back(fmt::format("The {} has no {} math, so its GEMMs unpack the weights and run in {}.",
                                   pool.gpu->name, name_of(format), name_of(pool.setup.recipe.wide)));
  }
  if (constexpr double many = 0.01; result.evictions > many) {
    cautions.push_back(
        fmt::format("The cache overflows: {} evictions for each request, whose tokens are then computed again. A "
                    "lower serving.max_batch avoids them.",
                    human(result.evictions)));
  }
  if (const int idle = deployment.fabric().rank_count() - deployment.failed_gpus() - result.gpus; idle > 0) {
    cautions.push_back(fmt::format("No replica uses {} of the cluster's {} GPUs; rates are for each GPU in use.",
                                   with_commas(idle), with_commas(deployment.fabric().rank_count())));
  }
  if (deployment.failed_gpus() > 0) {
    cautions.push_back(fmt::format("The replicas pass over {}.", counted(deployment.failed_gpus(), "failed GPU")));
  }
  if (serving.traced && serving.traced->failed > 0) {
    cautions.push_back(fmt::format("Left out of the trace: {} with no input or no output, as a failed request has.",
                                   counted(serving.traced->failed, "row")));
  }
  return cautions;
}

}  // namespace fabricsim
