#include <algorithm>

#include "core/text.hpp"
#include "input/launch/launched_job.hpp"

namespace fabricsim::launch {
namespace {

constexpr std::string_view harmless_in_deepspeed =
    "optimizer.params.* scheduler.* gradient_clipping steps_per_print wall_clock_breakdown dump_state memory_breakdown "
    "fp16.* bf16.* bfloat16.* prescale_gradients gradient_predivide_factor zero_allow_untested_optimizer "
    "zero_force_ds_cpu_optimizer tensorboard.* wandb.* csv_monitor.* comet.* flops_profiler.* comms_logger.* "
    "checkpoint.* "
    "*.pin_memory *.contiguous_gradients *.allgather_partitions *gather_16bit_weights_on_model_save *.sub_group_size "
    "*.round_robin_gradients *.mics_hierarchical_params_gather communication_data_type *=auto";

void add_deepspeed_batch(LaunchedJob& job, ToolSettings& settings) {
  const std::optional<Count> total = settings.count("train_batch_size", 1);
  const std::optional<Count> micro = settings.count("train_micro_batch_size_per_gpu", 1);
  const std::optional<Count> steps = settings.count("gradient_accumulation_steps", 1);
  job.copy("training.global_batch", settings, "train_batch_size");
  job.copy("training.micro_batch", settings, "train_micro_batch_size_per_gpu");
  if (!total) {
    job.batch_per_rank = micro.value_or(1) * steps.value_or(1);
  } else if (micro && steps) {
    if (*total % (*micro * *steps) != 0) {
      settings.refuse("train_batch_size",
                      "is no multiple of the micro-batch times the accumulation steps; make it one");
    }
    job.gpus = *total / (*micro * *steps);
    for (const char* split : {"tensor_parallel.autotp_size", "sequence_parallel_size"}) {
      job.gpus = std::min(*job.gpus, Count{1} << 30) * settings.degree(split);
    }
  } else if (!micro) {
    job.micro_batches = steps.value_or(1);
  }
}

void add_deepspeed_zero(LaunchedJob& job, ToolSettings& settings) {
  const auto name = [](const char* key) { return std::string("zero_optimization.") + key; };
  const Count stage = settings.count(name("stage")).value_or(0);
  job.set("training.zero", stage, settings.location(name("stage")));
  job.turn("overlap.gradients", settings.flag(name("overlap_comm"), stage == 3));
  if (const bool scatters = settings.flag(name("reduce_scatter"), true); stage == 1) {
    job.turn("communication.reduce_scatter", scatters);
  }
  job.bucket = Bucket{.elements = settings.number(name("reduce_bucket_size")).value_or(5e8)};
  if (settings.count(name("mics_shard_size")) > 0) {
    job.copy("training.parallel.shard", settings, name("mics_shard_size"));
  }
  const std::string weights = settings.choice(name("offload_param.device"), "none cpu nvme");
  const std::string optimizer = settings.choice(name("offload_optimizer.device"),
                                                settings.flag(name("cpu_offload")) ? "cpu nvme none" : "none cpu nvme");
  if (weights != "none" && stage == 3) {
    job.set("training.offload", "weights");
  } else if (optimizer != "none") {
    job.set("training.offload", "optimizer");
  } else if (settings.flag("activation_checkpointing.cpu_checkpointing")) {
    job.set("training.offload", "activations");
  }
  if (weights == "nvme" || optimizer == "nvme") {
    job.unmodelled.emplace_back("offload to NVMe, which is simulated as offload to the host's memory");
  }
}

}  // namespace

bool is_deepspeed_json(std::string_view text) {
  return std::ranges::any_of(std::array{"zero_optimization", "train_batch_size", "train_micro_batch_size_per_gpu"},
                             [&](const std::string& key) { return text.find('"' + key + '"') != std::string::npos; });
}

LaunchedJob read_deepspeed_json(std::string_view text, const std::string& file) {
  ToolSettings settings(file);
  settings.put_all(parse_yaml(text, file));
  for (auto& [name, setting] : settings.all()) {
    setting.is_unresolved = setting.values == std::vector<std::string>{"auto"};  // Hugging Face's Trainer fills it in
  }
  settings.rename("bfloat16.enabled", "bf16.enabled");
  LaunchedJob job{.families = {"deepspeed"}};
  add_deepspeed_batch(job, settings);
  const char* without_bf16 = settings.flag("fp16.enabled") ? "fp16" : "fp32";
  const bool is_left_open = std::ranges::any_of(std::array{"bf16.enabled", "fp16.enabled"}, [&](const char* name) {
    return settings.mentions(name) && !settings.has(name);
  });
  const std::string precision = settings.flag("bf16.enabled") ? "bf16" : without_bf16;
  if (precision != "fp32" || !is_left_open) {
    job.set("training.precision", precision);
  }
  job.turn_gradients(settings.choice("data_types.grad_accum_dtype", "bf16 fp16 fp32") == "fp32", precision);
  add_deepspeed_zero(job, settings);
  job.copy_unless(1, "training.parallel.tensor", settings, "tensor_parallel.autotp_size");
  if (settings.degree("sequence_parallel_size") > 1) {
    job.copy("training.parallel.context", settings, "sequence_parallel_size");
    job.set("training.context_exchange", "all-to-all");
  }
  const std::string optimizer = lower_case(settings.text("optimizer.type", "adam"));
  if (optimizer == "sgd" || optimizer == "muon") {
    job.set("training.optimizer", optimizer);
  } else if (optimizer != "adam" && optimizer != "adamw") {
    job.unmodelled.push_back(settings.quoted("optimizer.type"));
  }
  job.assumed.emplace_back(
      "DeepSpeed's JSON leaves the sequence, recomputation, the attention kernel and LoRA to the training script, so "
      "they have their defaults (training.sequence, recompute, flash_attention, lora).");
  job.unresolved = settings.unresolved();
  std::ranges::move(settings.unread("*", harmless_in_deepspeed), std::back_inserter(job.unmodelled));
  return job;
}

}  // namespace fabricsim::launch
