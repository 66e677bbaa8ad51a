#include <fmt/core.h>

#include <algorithm>

#include "report/launch/serving_launch.hpp"
#include "workload/serving/serving_rules.hpp"

// The options of vllm/engine/arg_utils.py, as docs/serving/expert_parallel_deployment.md combines them.
namespace fabricsim {
namespace {

void add_vllm_layout(EngineCommand& command, const ReplicaLaunch& replica) {
  const ServingParallel& parallel = replica.parallel();
  const char* const backend = replica.role() == server::Role::prefill ? "deepep_high_throughput" : "deepep_low_latency";
  command.options.add(
      {{true, fmt::format("--tensor-parallel-size {}", parallel.tensor)},
       {parallel.pipeline > 1, fmt::format("--pipeline-parallel-size {}", parallel.pipeline)},
       {parallel.attention_data > 1, fmt::format("--data-parallel-size {}", parallel.attention_data)},
       {parallel.expert > 1, "--enable-expert-parallel"},
       {replica.dispatches() && (replica.pool.times->crosses_network() || replica.has_two_micro_batches()),
        fmt::format("--all2all-backend {}", backend)},
       {replica.has_two_micro_batches(), "--enable-dbo"},
       {replica.redundant_experts() > 0,
        fmt::format(R"(--enable-eplb --eplb-config '{{"num_redundant_experts":{}}}')", replica.redundant_experts())}});
  if (replica.nodes > 1 && parallel.attention_data % replica.nodes == 0) {
    const int local = parallel.attention_data / replica.nodes;
    command.options.add(fmt::format(R"(--data-parallel-size-local {} --data-parallel-address "$HEAD")", local));
    command.notes.add(
        fmt::format("After node 0, add: --headless --data-parallel-start-rank $((NODE_RANK * {}))", local));
  } else if (replica.nodes > 1) {
    command.options.add(fmt::format(R"(--nnodes {} --node-rank "$NODE_RANK" --master-addr "$HEAD")", replica.nodes));
    command.notes.add("After node 0, add: --headless");
  }
}

EngineCommand vllm_command(const ReplicaLaunch& replica, LaunchSettings& settings) {
  const Serving& serving = replica.serving();
  const server::Pool& pool = replica.pool;
  const ServingParallel& parallel = replica.parallel();
  const ServingRequest longest = server::longest_request(serving);
  const Count length = longest.input + longest.output;
  // Without chunks, it insists that a step can take the longest request whole.
  const Count budget = std::max(pool.policy.max_tokens, pool.policy.chunks ? 1 : length);
  const std::string drafter =
      replica.model().mtp_layers > 0 ? R"("method":"mtp")" : R"("method":"eagle","model":"'"$DRAFT_MODEL"'")";
  EngineCommand command{.program = R"(vllm serve "$MODEL")"};
  add_vllm_layout(command, replica);
  command.options.add(
      {{true, "--dtype " + replica.wide_type()},
       {serving.precision == WeightFormat::fp8, "--quantization fp8"},
       {serving.kv_precision == CacheFormat::fp8, "--kv-cache-dtype fp8"},
       {true, "--gpu-memory-utilization " +
                  replica.share_of_memory(pool.memory.weights + pool.memory.activations + pool.memory.cache)},
       {true, fmt::format("--max-model-len {}", length)},
       // Its limit is on one micro-batch.
       {true,
        fmt::format("--max-num-seqs {}", std::min(ceil_div(serving.max_batch.value(), parallel.pipeline), budget))},
       {true, fmt::format("--max-num-batched-tokens {}", budget)},
       {!pool.policy.chunks, "--no-enable-chunked-prefill"},
       {serving.prefix_hits > 0, "--enable-prefix-caching"},
       {!serving.cuda_graphs, "--enforce-eager"},
       {serving.speculation.has_value(), fmt::format(R"(--speculative-config '{{{},"num_speculative_tokens":{}}}')",
                                                     drafter, serving.speculation.value_or(Speculation()).drafts)},
       {serving.prefill.has_value(),
        R"(--kv-transfer-config '{"kv_connector":"NixlConnector","kv_role":"kv_both"}')"}});
  command.notes.add("--max-model-len is the job's longest request; raise it for longer ones.");
  settings.obstacles.add({{parallel.expert > 1 && parallel.expert < parallel.stage_gpus(),
                           fmt::format("spreads experts over all {} GPUs of a stage or over none, and not in {} groups",
                                       parallel.stage_gpus(), parallel.expert)}});
  return command;
}

}  // namespace

LaunchSettings vllm_settings(const server::Deployment& deployment) {
  return serving_settings(deployment, {"vllm", "vLLM", "at commit 0009a8854", vllm_command});
}

}  // namespace fabricsim
