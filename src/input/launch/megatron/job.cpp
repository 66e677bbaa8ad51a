#include <algorithm>

#include "input/launch/megatron/arguments.hpp"

namespace fabricsim::launch {
namespace {

/// Without Transformer Engine, or from before it.
bool is_of_2022(ToolSettings& arguments) {
  return arguments.text("transformer_impl") == "local" || arguments.flag("use_legacy_models") ||
         (!arguments.mentions("transformer_impl") &&
          std::ranges::any_of(std::array{"ddp_impl", "checkpoint_activations", "deepspeed", "data_impl"},
                              [&](const char* name) { return arguments.mentions(name); }));
}

void add_family(LaunchedJob& job, ToolSettings& arguments) {
  const std::string backend = arguments.text("attention_backend");
  const bool asks_for_flash = arguments.flag("use_flash_attn");
  if (is_of_2022(arguments)) {
    job.families = {"megatron-2022"};
    job.set_flag("training.flash_attention", asks_for_flash);
    return;
  }
  const bool fuses_casts = arguments.flag("use_transformer_engine_op_fuser");
  job.families = {"megatron", fuses_casts ? "megatron-bridge" : "nemo"};
  if (backend.ends_with("unfused") || backend.ends_with("local")) {
    job.set_flag("training.flash_attention", false);
  } else if (asks_for_flash) {
    job.set_flag("training.flash_attention", true);
  }
}

void add_degrees(LaunchedJob& job, ToolSettings& arguments) {
  job.copy_unless(1, "training.parallel.tensor", arguments, "tensor_model_parallel_size");
  job.copy_unless(1, "training.parallel.context", arguments, "context_parallel_size");
  job.copy_unless(1, "training.parallel.pipeline", arguments, "pipeline_model_parallel_size");
  if (arguments.flag("use_tp_pp_dp_mapping")) {
    job.set("training.parallel.order", "tp-cp-pp-dp");
  }
  const bool splits_sequence = arguments.flag("sequence_parallel");
  const bool overlaps = arguments.flag("tp_comm_overlap");
  if (arguments.degree("tensor_model_parallel_size") > 1) {
    job.set_flag("training.sequence_parallel", splits_sequence);
    job.switches.push_back({"overlap.tensor", {overlaps && splits_sequence ? "full" : "backward"}});
  }
  const std::string exchange = arguments.text("cp_comm_type", "p2p");
  if (arguments.degree("context_parallel_size") > 1 && exchange == "a2a") {
    job.set("training.context_exchange", "all-to-all");
  } else if (arguments.degree("context_parallel_size") > 1 && exchange != "p2p") {
    job.unmodelled.push_back(arguments.quoted("cp_comm_type"));
  }
}

void add_expert_traffic(LaunchedJob& job, ToolSettings& arguments) {
  job.copy_unless(1, "training.parallel.expert", arguments, "expert_model_parallel_size");
  job.copy_unless(arguments.degree("tensor_model_parallel_size"), "training.parallel.expert_tensor", arguments,
                  "expert_tensor_parallel_size");
  const std::string dispatcher = arguments.choice("moe_token_dispatcher_type", "allgather alltoall alltoall_seq flex");
  const bool overlaps = arguments.flag("overlap_moe_expert_parallel_comm");
  const Count groups = arguments.degree("expert_model_parallel_size");
  if (groups * arguments.count("expert_tensor_parallel_size").value_or(arguments.degree("tensor_model_parallel_size")) >
      1) {
    job.turn("communication.deduplicate_dispatch", dispatcher == "flex");
    job.turn("overlap.experts", overlaps);
    if (dispatcher == "allgather" && groups > 1) {
      job.unmodelled.emplace_back("the allgather dispatcher, which is slower than the all-to-all that is simulated");
    }
  }
  if (!arguments.flag("moe_grouped_gemm")) {
    job.unmodelled.emplace_back("experts that run one by one, without moe_grouped_gemm");
  }
}

Count zero_stage(ToolSettings& arguments) {
  const std::string strategy =
      arguments.choice("data_parallel_sharding_strategy", "optim_grads_params optim_grads optim no_shard");
  const bool by_layer =
      arguments.flag("use_layer_wise_distributed_optimizer") || arguments.text("optimizer") == "dist_muon";
  const bool is_distributed = arguments.flag("use_distributed_optimizer") || by_layer;
  const bool is_custom = arguments.flag("use_custom_fsdp");
  if (arguments.flag("use_megatron_fsdp") || is_custom) {
    return strategy == "no_shard" ? 0 : std::min<Count>(3, 1 + std::ranges::count(strategy, '_'));
  }
  if (arguments.flag("use_torch_fsdp2")) {
    return arguments.flag("torch_fsdp2_reshard_after_forward", true) ? 3 : 2;
  }
  return arguments.flag("deepspeed") ? arguments.count("zero_stage").value_or(1) : static_cast<Count>(is_distributed);
}

void add_data_traffic(LaunchedJob& job, ToolSettings& arguments) {
  const Count zero = zero_stage(arguments);
  job.set("training.zero", zero);
  const bool overlaps = arguments.flag("overlap_grad_reduce");
  const bool gathers_early = arguments.flag("overlap_param_gather");
  const bool gathers_narrow = arguments.flag("fp8_param_gather");
  const Count groups = arguments.degree("num_distributed_optimizer_instances");
  job.turn("overlap.gradients", overlaps);
  if (zero > 0) {
    job.shard_groups = groups;
    job.turn("overlap.weights", gathers_early);
  }
  if (zero > 1 && arguments.degree("pipeline_model_parallel_size") > 1) {
    job.switches.push_back({"supports.pipeline_zero", {std::to_string(zero), "3"}});
  }
  if (zero > 0 && arguments.has("fp8") && arguments.text("fp8_recipe") != "mxfp8") {
    job.turn("communication.narrow_gathers", gathers_narrow);
  }
  const std::optional<double> elements = arguments.number("ddp_bucket_size");
  if (overlaps || elements) {
    job.bucket = elements ? Bucket{.elements = *elements} : Bucket{.elements = 40e6, .for_each_rank = 1e6};
  }
}

}  // namespace

LaunchedJob megatron_job(ToolSettings& arguments, bool is_encoder) {
  arguments.rename("encoder_num_layers", "num_layers");
  arguments.rename("encoder_seq_length", "seq_length");
  arguments.rename("hybrid_override_pattern", "hybrid_layer_pattern");
  LaunchedJob job;
  add_megatron_model(job, arguments, is_encoder || arguments.text("tokenizer_type").starts_with("Bert"));
  // With a vision tower, seq_length counts an image's patches.
  const bool has_tower = arguments.mentions("vision_model_type") && arguments.has("decoder_seq_length");
  job.copy("training.sequence", arguments, has_tower ? "decoder_seq_length" : "seq_length");
  job.copy("training.global_batch", arguments, "global_batch_size");
  job.copy("training.micro_batch", arguments, "micro_batch_size");
  if (!arguments.has("global_batch_size")) {
    job.batch_per_rank = arguments.degree("micro_batch_size");
  }
  add_degrees(job, arguments);
  add_megatron_stages(job, arguments);
  if (arguments.count("num_experts") > 0) {
    add_expert_traffic(job, arguments);
  }
  add_data_traffic(job, arguments);
  add_family(job, arguments);
  add_megatron_recipe(job, arguments);
  job.samples = arguments.number("train_samples");
  job.steps = arguments.number("train_iters");
  return job;
}

}  // namespace fabricsim::launch
