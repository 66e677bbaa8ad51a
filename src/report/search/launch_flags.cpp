#include "report/search/launch_flags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/format.hpp"
#include "report/search/layout_json.hpp"
#include "workload/training/layout/layout.hpp"

namespace fabricsim {
namespace {

using LaunchLines = std::initializer_list<std::pair<bool, std::string>>;

void add_lines(std::vector<std::string>& lines, LaunchLines candidates) {
  for (const auto& [applies, line] : candidates) {
    if (applies) {
      lines.push_back(line);
    }
  }
}

bool is_even_split(const std::vector<int>& layers) {
  return std::count(layers.begin(), layers.end(), layers.front()) == std::ssize(layers);
}

/// `Et*3|t*4|t*3L`: the embedding, each chunk's layers, and the loss.
std::string megatron_layout(const std::vector<int>& layers) {
  std::vector<std::string> chunks;
  chunks.reserve(layers.size());
  for (const int count : layers) {
    chunks.push_back(count > 3 ? fmt::format("t*{}", count) : std::string(count, 't'));
  }
  return "E" + join(chunks, "|") + "L";
}

/// The least round of micro-batches that leaves no last round shorter than the pipeline, which Megatron refuses.
Count megatron_round(const Layout& layout) {
  Count round = layout.pipeline;
  while (round < layout.micro_batches() && layout.micro_batches() % round != 0 &&
         layout.micro_batches() % round < layout.pipeline) {
    ++round;
  }
  return round;
}

void add_megatron_recipe(std::vector<std::string>& flags, const Model& model, const Training& training,
                         const Layout& layout) {
  constexpr std::array module_names{"layernorm", "moe_act", "mla_up_proj", "mlp", "moe"};  // by Module
  constexpr std::array scaling_names{"tensorwise", "", "blockwise", "mxfp8"};              // by Scaling
  std::vector<std::string> modules;
  for (const Module module : Modules(training.recompute_modules).list()) {
    modules.emplace_back(module_names[static_cast<std::size_t>(module)]);
  }
  const bool by_module = !modules.empty() && training.recompute != Recompute::full;
  const bool selective = training.recompute == Recompute::selective;
  const Scaling scaling = training.scaling.value_or(Scaling::tensor);
  const bool names_scaling = training.scaling && scaling != Scaling::row &&
                             (scaling != Scaling::tensor || !training.framework.kernels.delayed_scaling);
  add_lines(flags,
            {{selective || by_module, "--recompute-granularity selective"},
             {by_module, fmt::format("--recompute-modules {}{}", selective ? "core_attn " : "", join(modules, " "))},
             {training.recompute == Recompute::full,
              training.recompute_layers
                  ? fmt::format("--recompute-granularity full --recompute-method block --recompute-num-layers {}",
                                ceil_div(*training.recompute_layers, layout.chunks()))
                  : "--recompute-granularity full --recompute-method uniform --recompute-num-layers 1"},
             {names_scaling, fmt::format("--fp8-recipe {}", scaling_names[static_cast<std::size_t>(scaling)])},
             {layout.context > 1 && training.context_exchange == ContextExchange::all_to_all, "--cp-comm-type a2a"},
             {training.cuda_graphs == CudaGraphs::layers,
              fmt::format("--cuda-graph-impl transformer_engine --cuda-graph-scope attn {}",
                          model.experts > 0 ? "moe_router moe_preprocess" : "mlp")},
             {training.cuda_graphs == CudaGraphs::full, "--cuda-graph-impl local --cuda-graph-scope full_iteration"},
             {training.optimizer == Optimizer::muon, "--optimizer dist_muon"},
             {training.optimizer_precision != Precision::fp32,
              fmt::format("--use-precision-aware-optimizer --exp-avg-dtype {0} --exp-avg-sq-dtype {0}",
                          name_of(training.optimizer_precision))}});
}

LaunchFlags megatron_flags(const Model& model, const Training& training, const Layout& layout) {
  const std::vector<int> layers = chunk_layers(model, training, layout.chunks());
  const FrameworkOverlap& overlap = training.framework.overlap;
  const bool interleaves = layout.virtual_stages > 1;
  const int shard_groups = layout.replicas() / layout.shard;
  std::vector<std::string> flags;
  add_lines(
      flags,
      {{true, fmt::format("--tensor-model-parallel-size {}", layout.tensor)},
       {true, fmt::format("--pipeline-model-parallel-size {}", layout.pipeline)},
       {layout.context > 1, fmt::format("--context-parallel-size {}", layout.context)},
       {model.experts > 0, fmt::format("--expert-model-parallel-size {}", layout.expert)},
       {model.experts > 0, fmt::format("--expert-tensor-parallel-size {}", layout.expert_tensor)},
       {!is_even_split(layers), fmt::format("--pipeline-model-parallel-layout '{}'", megatron_layout(layers))},
       {interleaves && is_even_split(layers), fmt::format("--num-layers-per-virtual-pipeline-stage {}", layers[0])},
       {interleaves && megatron_round(layout) > layout.pipeline,
        fmt::format("--microbatch-group-size-per-virtual-pipeline-stage {}", megatron_round(layout))},
       {!layout.has_usual_order() && layout.order == data_outermost, "--use-tp-pp-dp-mapping"},
       {layout.sequence_parallel, "--sequence-parallel"},
       {layout.sequence_parallel && overlap.tensor == TensorOverlap::full, "--tp-comm-overlap"}});
  add_lines(flags, {{true, fmt::format("--micro-batch-size {}", layout.micro_batch)},
                    {true, fmt::format("--global-batch-size {}", layout.global_batch)},
                    {true, fmt::format("--seq-length {}", layout.sequence)},
                    {layout.zero > 0, "--use-distributed-optimizer"},
                    {shard_groups > 1, fmt::format("--num-distributed-optimizer-instances {}", shard_groups)},
                    {overlap.gradients, "--overlap-grad-reduce"},
                    {overlap.gradients && overlap.weights && layout.zero > 0, "--overlap-param-gather"},
                    {training.flash_attention.value_or(false), "--use-flash-attn"},
                    {training.precision == Precision::fp16, "--fp16"},
                    {training.precision == Precision::bf16 || training.precision == Precision::fp8, "--bf16"},
                    {training.precision == Precision::fp8, "--fp8-format hybrid"}});
  add_megatron_recipe(flags, model, training, layout);
  LaunchFlags launch{
      {fmt::format("Megatron-LM's flags, for {}", counted(layout.gpus(), "GPU")), join(flags, " \\\n") + "\n"}};
  add_lines(
      launch.cautions,
      {{layout.zero > 1,
        fmt::format("The flags give ZeRO 1, and the layout has ZeRO {}; set training.zero to 1 and --fix it.",
                    layout.zero)},
       {!is_default_order(layout.schedule),
        fmt::format("Megatron-LM has no flag for the {} schedule.", name_of(layout.schedule))},
       {training.compile || training.scaling == Scaling::row || training.attention_precision == Precision::fp8,
        "The flags leave out torch.compile, a scale for each row, and fp8 attention."},
       {model.experts == 0 && Modules(training.recompute_modules).has(Module::activation),
        "Megatron-LM recomputes the activation of experts alone; leave moe_act out, and check the memory."},
       {!is_even_split(layers), "Uneven stages need a Megatron-LM with --pipeline-model-parallel-layout (2025)."}});
  return launch;
}

LaunchFlags torchtitan_settings(const Model& model, const Training& training, const Layout& layout) {
  const bool pipelined = layout.pipeline > 1;
  const std::vector<int> layers = chunk_layers(model, training, layout.chunks());
  const char* schedule = rule_of(layout.schedule).pytorch_name;
  // torchtitan shards over its context ranks too, and counts them apart.
  const int shard = layout.zero == 0 ? 1 : std::max(1, layout.shard / layout.context);
  const Count local_batch = pipelined ? layout.global_batch / layout.data : layout.micro_batch;
  std::vector<std::string> lines;
  add_lines(
      lines,
      {{true, "[training]"},
       {true, fmt::format("local_batch_size = {}", local_batch)},
       {true, fmt::format("global_batch_size = {}", layout.global_batch)},
       {true, fmt::format("seq_len = {}", layout.sequence)},
       {true, "\n[parallelism]"},
       {true, fmt::format("data_parallel_replicate_degree = {}", layout.data / shard)},
       {true, fmt::format("data_parallel_shard_degree = {}", shard)},
       {layout.zero > 0, fmt::format("fsdp_reshard_after_forward = \"{}\"", layout.zero == 3 ? "always" : "never")},
       {true, fmt::format("tensor_parallel_degree = {}", layout.tensor)},
       {true, fmt::format("context_parallel_degree = {}", layout.context)},
       {model.experts > 0, fmt::format("expert_parallel_degree = {}", layout.expert)},
       {model.experts > 0, fmt::format("expert_tensor_parallel_degree = {}", layout.expert_tensor)},
       {true, fmt::format("pipeline_parallel_degree = {}", layout.pipeline)},
       {pipelined && schedule != nullptr,
        fmt::format("pipeline_parallel_schedule = \"{}\"", schedule != nullptr ? schedule : "")},
       {pipelined, fmt::format("pipeline_parallel_microbatch_size = {}", layout.micro_batch)},
       {layout.virtual_stages > 1,
        fmt::format("pipeline_parallel_layers_per_stage = {}", ceil_div(model.layers + 2, layout.chunks()))},
       {true, "\n[activation_checkpoint]"},
       {true, fmt::format("mode = \"{}\"", name_of(training.recompute))},
       {training.recompute == Recompute::selective, "selective_ac_option = \"op\""},
       {training.compile, "\n[compile]\nenable = true"}});
  LaunchFlags launch{
      {fmt::format("torchtitan's settings, for {}", counted(layout.gpus(), "GPU")), join(lines, "\n") + "\n"}};
  add_lines(
      launch.cautions,
      {{layout.zero == 1 && !pipelined, "torchtitan has no ZeRO 1, so these settings also shard the gradients."},
       {schedule == nullptr, fmt::format("torchtitan has no {} schedule.", name_of(layout.schedule))},
       {pipelined, "torchtitan splits the layers among the stages by its own rule, which may differ."},
       {training.precision == Precision::fp8, "For fp8, add torchtitan's float8 converter."},
       {training.recompute_layers || !training.recompute_modules.empty() || training.cuda_graphs != CudaGraphs::none ||
            training.context_exchange != ContextExchange::ring || training.optimizer == Optimizer::muon ||
            training.optimizer_precision != Precision::fp32 || training.attention_precision == Precision::fp8,
        "The settings leave out recomputation by module or layer, CUDA graphs, all-to-all context parallelism, Muon, "
        "16-bit moments and fp8 attention."}});
  return launch;
}

}  // namespace

LaunchFlags launch_flags(LaunchTarget target, const Model& model, const JobResult& job) {
  const Training& training = job.training.value().training;
  const Layout layout = layout_of(model, training, job.gpus);
  const bool is_megatron = target == LaunchTarget::megatron;
  LaunchFlags launch =
      is_megatron ? megatron_flags(model, training, layout) : torchtitan_settings(model, training, layout);
  add_lines(launch.cautions,
            {{training.framework.launcher != (is_megatron ? Launcher::megatron : Launcher::torchtitan),
              fmt::format("The times are those of {}, which {} does not start; see training.framework.",
                          training.framework.name, name_of(target))},
             {!layout.has_usual_order() && !(is_megatron && layout.order == data_outermost),
              fmt::format("The settings leave out the order {}, which the ranks must be given by their launcher.",
                          order_text(layout.order))},
             {training.sync_every > 1, "The settings leave out sync_every."},
             {training.lora || training.frozen_layers > 0 || training.offload != Offload::none ||
                  training.loss_chunks > 1 || training.precision == Precision::fp4,
              "The settings leave out LoRA, frozen layers, offload, loss chunks and fp4."}});
  return launch;
}

void add_launch_flags(Report& report, LaunchTarget target, const Model& model, const JobResult& job) {
  const LaunchFlags launch = launch_flags(target, model, job);
  report.blocks.emplace_back(launch.listing);
  report.json["launch"] = launch.listing.text;
  add_cautions(report, launch.cautions);
}

}  // namespace fabricsim
