// NeMo's YAML says what Megatron-LM's arguments say, under other names and with other defaults.
#include <fmt/core.h>

#include <algorithm>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "input/launch/megatron/arguments.hpp"
#include "input/plain_text.hpp"

namespace fabricsim::launch {
namespace {

/// NeMo's name, with `model.` left out, and Megatron-LM's.
constexpr auto nemo_names = std::to_array<std::pair<const char*, const char*>>({
    {"data.seq_length", "seq_length"},
    {"override_vocab_size", "vocab_size"},
    {"tokenizer.type", "tokenizer_type"},
    {"bias", "add_bias_linear"},
    {"qkv_bias", "add_qkv_bias"},
    {"num_moe_experts", "num_experts"},
    {"ub_tp_comm_overlap", "tp_comm_overlap"},
    {"use_flash_attention", "use_flash_attn"},
    {"activations_checkpoint_granularity", "recompute_granularity"},
    {"activations_checkpoint_method", "recompute_method"},
    {"activations_checkpoint_num_layers", "recompute_num_layers"},
    {"num_layers_in_first_pipeline_stage", "decoder_first_pipeline_num_layers"},
    {"num_layers_in_last_pipeline_stage", "decoder_last_pipeline_num_layers"},
    {"fp8_params", "fp8_param_gather"},
    {"optim.name", "optimizer"},
    {"optim.overlap_grad_sync", "overlap_grad_reduce"},
    {"optim.overlap_param_sync", "overlap_param_gather"},
    {"trainer.max_steps", "train_iters"},
});

constexpr std::string_view weighty_in_nemo =
    "num_micro_batches_with_partial_activation_checkpoints activations_checkpoint_layers_per_pipeline sync_batch_comm "
    "data.reset_attention_mask data.train_ds.packed_sequence nsys_profile.enabled sharp transformer_block_type "
    "trainer.accumulate_grad_batches moe_dropping ffn_dropout";
constexpr std::string_view usual_in_nemo = "transformer_block_type=pre_ln trainer.accumulate_grad_batches=1";

/// Follows Hydra's `${other.key}`. Any other interpolation stays unresolved.
void resolve_references(std::map<std::string, ToolSetting>& settings) {
  for (auto& [name, setting] : settings) {
    for (int hop = 0; hop < limits::base_depth && setting.values.size() == 1; ++hop) {
      const std::string& value = setting.values.front();
      const bool is_reference = value.starts_with("${") && value.ends_with('}');
      std::string key = is_reference ? lower_case(value.substr(2, value.size() - 3)) : "";
      if (key.starts_with('.')) {
        key.insert(0, name.substr(0, name.rfind('.')));
      }
      const auto target = settings.find(key);
      if (!is_reference || target == settings.end() ||
          join(target->second.values, "").size() > limits::pattern_letters) {
        break;
      }
      setting.values = std::vector(target->second.values);
    }
    setting.is_unresolved =
        join(setting.values, "").find("${") != std::string::npos || setting.values == std::vector<std::string>{"???"};
  }
}

ToolSettings nemo_settings(std::string_view text, const std::string& file) {
  ToolSettings written(file);
  written.put_all(parse_yaml(text, file));
  resolve_references(written.all());
  ToolSettings settings(file);
  for (auto& [name, setting] : written.all()) {
    // The launcher's files hold all this under `training`.
    const std::string inner = name.substr(name.starts_with("training.") ? name.find('.') + 1 : 0);
    if (inner.starts_with("model.") || inner.starts_with("trainer.")) {
      settings.put(inner.starts_with("model.") ? inner.substr(inner.find('.') + 1) : inner, std::move(setting));
    }
  }
  for (const auto& [nemo, megatron] : nemo_names) {
    settings.rename(nemo, megatron);
  }
  return settings;
}

/// States the arguments that NeMo has in another form.
void translate(ToolSettings& settings) {
  const auto state = [&](const char* name, const std::string& value) {
    settings.put(name, {.values = value.empty() ? std::vector<std::string>{} : std::vector{value}, .spelling = name});
  };
  const auto state_flag = [&](const char* name, bool value) { state(name, value ? "true" : "false"); };
  const std::string precision =
      settings.choice("trainer.precision", "16 16-mixed 16-true bf16 bf16-mixed bf16-true 32 32-true");
  state_flag("bf16", precision.starts_with("bf16"));
  state_flag("fp16", precision.starts_with("16"));
  state("fp8", settings.flag("fp8") ? "hybrid" : "");
  state_flag("quick_geglu", lower_case(settings.text("activation")).ends_with("glu"));
  state_flag("group_query_attention", settings.has("num_query_groups"));
  state_flag("untie_embeddings_and_output_weights", !settings.flag("share_embeddings_and_output_weights", true));
  state("transformer_impl",
        settings.flag("mcore_gpt") || settings.flag("transformer_engine") ? "transformer_engine" : "local");
  state_flag("overlap_p2p_comm", settings.flag("overlap_p2p_comm"));
  state_flag("gradient_accumulation_fusion", settings.flag("gradient_accumulation_fusion"));
  const std::string optimizer = lower_case(settings.text("optimizer"));
  const bool is_distributed = optimizer.find("distributed") != std::string::npos;
  state_flag("use_distributed_optimizer", is_distributed);
  state("optimizer", optimizer == "mcore_distributed_optim" ? "adam" : optimizer);
  state_flag("overlap_grad_reduce", settings.flag("overlap_grad_reduce", optimizer == "distributed_fused_adam"));
  const bool narrow_gradients = settings.text("optim.grad_sync_dtype").ends_with("16");
  state_flag("accumulate_allreduce_grads_in_fp32", !narrow_gradients);
  if (const std::optional<double> megabytes = settings.number("optim.bucket_cap_mb")) {
    state("ddp_bucket_size", fmt::format("{}", *megabytes * mebibyte.value() / (narrow_gradients ? 2 : 4)));
  }
  if (settings.flag("fsdp")) {
    state_flag("use_torch_fsdp2", true);
    state_flag("torch_fsdp2_reshard_after_forward", settings.text("fsdp_sharding_strategy") != "grad");
  }
}

}  // namespace

bool is_nemo_yaml(std::string_view text) {
  const auto has = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
  return has("tensor_model_parallel_size:") || (has("micro_batch_size:") && has("num_layers:"));
}

LaunchedJob read_nemo_yaml(std::string_view text, const std::string& file) {
  ToolSettings settings = nemo_settings(text, file);
  if (!settings.mentions("micro_batch_size") && !settings.mentions("tensor_model_parallel_size")) {
    throw InputError({file}, "model", "is missing, or has no micro_batch_size; give the YAML of one NeMo job");
  }
  translate(settings);
  LaunchedJob job = megatron_job(settings, false);
  if (job.families.size() > 1) {
    job.families = {"nemo"};
  }
  if (const std::string scheme = settings.text("peft.peft_scheme", "none"); scheme.ends_with("lora")) {
    job.set("training.lora.rank", settings.count("peft.lora_tuning.adapter_dim").value_or(32));
    const std::string targets = settings.text("peft.lora_tuning.target_modules");
    const bool has_mlp = targets.find("mlp") != std::string::npos || targets == "all";
    job.set("training.lora.targets", has_mlp ? "all" : "attention");
    if (scheme == "qlora") {
      job.set("training.lora.frozen_bits", 4);
    }
  } else if (scheme != "none") {
    job.unmodelled.push_back(settings.quoted("peft.peft_scheme"));
  }
  job.gpus_per_node = settings.count("trainer.devices", 1);
  if (const std::optional<Count> nodes = settings.count("trainer.num_nodes", 1); nodes && job.gpus_per_node) {
    job.gpus = *nodes * *job.gpus_per_node;
  }
  job.unresolved = settings.unresolved();
  std::ranges::move(unmodelled_in_log(settings), std::back_inserter(job.unmodelled));
  std::ranges::move(settings.unread(weighty_in_nemo, usual_in_nemo), std::back_inserter(job.unmodelled));
  return job;
}

}  // namespace fabricsim::launch
