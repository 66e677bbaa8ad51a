#include <fmt/core.h>

#include "core/format.hpp"
#include "report/launch/training_launch.hpp"

namespace fabricsim {
namespace {

Json deepspeed_zero(const TrainingLaunch& job) {
  const Offload offload = job.training.offload;
  const Json on_host{{"device", "cpu"}, {"pin_memory", true}};
  Json zero{{"stage", job.zero},
            {"overlap_comm", job.framework().overlap.gradients},
            {"reduce_bucket_size", job.bucket_elements()}};
  if (!job.framework().communication.reduce_scatter && job.zero == 1) {
    zero["reduce_scatter"] = false;
  }
  if (job.layout.shard < job.layout.replicas()) {
    zero["mics_shard_size"] = job.layout.shard;
  }
  if (offload == Offload::optimizer || offload == Offload::weights) {
    zero["offload_optimizer"] = on_host;
  }
  if (offload == Offload::weights) {
    zero["offload_param"] = on_host;
  }
  return zero;
}

/// DeepSpeed wraps a model that the training script builds.
std::string left_to_script(const TrainingLaunch& job) {
  const Training& training = job.training;
  Lines items;
  items.add({{true, job.model.name.empty() ? "the model" : job.model.name},
             {true, fmt::format("sequences of {} tokens", with_commas(job.layout.sequence))},
             {true, training.flash_attention == true ? "FlashAttention" : "unfused attention"},
             {training.recompute == Recompute::none, "no gradient checkpointing"},
             {training.recompute == Recompute::selective, "recomputation of attention"},
             {training.recompute == Recompute::full,
              "gradient checkpointing of " + counted(training.recompute_layers.value_or(job.model.layers), "layer")},
             {!training.recompute_modules.empty(), "recomputation by module"},
             {training.compile, "torch.compile"},
             {job.framework().kernels.fused_loss, "Liger's kernels"},
             {training.loss_chunks > 1, fmt::format("a loss in {} chunks", training.loss_chunks)},
             {training.lora.has_value(), fmt::format("LoRA of rank {}", training.lora.value_or(Lora{}).rank)},
             {training.frozen_layers > 0, counted(training.frozen_layers, "frozen layer")}});
  return fmt::format("The JSON leaves these to the training script: {}.", join(items.all(), ", "));
}

}  // namespace

LaunchSettings deepspeed_json(const TrainingLaunch& job) {
  LaunchSettings settings = common_settings(job, Launcher::deepspeed, "DeepSpeed", "0.19");
  const Layout& layout = job.layout;
  const Training& training = job.training;
  const bool is_mixed = element_size(job.wide()) == Bytes(2);
  Json json{{"train_batch_size", layout.global_batch},
            {"train_micro_batch_size_per_gpu", layout.micro_batch},
            {"gradient_accumulation_steps", layout.micro_batches()}};
  if (is_mixed) {
    json[std::string(name_of(job.wide()))] = {{"enabled", true}};
  }
  if (is_mixed && job.has_fp32_gradients()) {
    json["data_types"] = {{"grad_accum_dtype", "fp32"}};
    json["communication_data_type"] = "fp32";
  }
  if (training.optimizer != Optimizer::adam) {
    json["optimizer"] = {{"type", training.optimizer == Optimizer::sgd ? "SGD" : "Muon"}, {"params", {{"lr", 1e-3}}}};
  }
  json["zero_optimization"] = deepspeed_zero(job);
  if (training.offload == Offload::activations) {
    json["activation_checkpointing"] = {{"cpu_checkpointing", true}};
  }
  if (layout.tensor > 1) {
    json["tensor_parallel"] = {{"autotp_size", layout.tensor}};
  }
  if (layout.context > 1) {
    json["sequence_parallel_size"] = layout.context;
  }
  settings.text = json.dump(2) + "\n";
  Lines lacks;
  lacks.add({{layout.pipeline > 1, "a pipeline"},
             {layout.expert > 1, "expert parallelism"},
             {layout.sequence_parallel, "sequence parallelism within a tensor group"},
             {element_size(job.precision()) < Bytes(2), std::string(name_of(job.precision()))},
             {training.optimizer_precision != Precision::fp32, "16-bit moments"},
             {training.cuda_graphs != CudaGraphs::none, "CUDA graphs"}});
  settings.obstacles.add(
      {{!lacks.all().empty(), "has no key for " + join(lacks.all(), ", or for ")},
       {layout.tensor > 1 && job.zero == 3, "splits tensors only up to ZeRO 2"},
       {layout.context > 1 && training.context_exchange == ContextExchange::ring,
        "splits the context only by all-to-all"},
       {layout.shard < layout.replicas() && job.zero < 3, "shards within groups only under ZeRO 3"},
       {training.offload == Offload::optimizer && job.zero == 0, "offloads only a sharded optimizer"},
       {training.offload == Offload::activations && training.recompute != Recompute::full,
        "offloads only the inputs of recomputed layers"}});
  settings.cautions.add(left_to_script(job));
  return settings;
}

}  // namespace fabricsim
