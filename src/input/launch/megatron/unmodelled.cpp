#include "input/launch/megatron/arguments.hpp"

#include <algorithm>

namespace fabricsim::launch {
namespace {

/// What changes time or memory when it is on.
constexpr std::string_view weighty_arguments =
    "rampup_batch_size step_batch_size_schedule reset_attention_mask dataloader_inter_document_masking sft "
    "hierarchical_context_parallel_sizes hybrid_context_parallel defer_embedding_wgrad_compute delay_wgrad_compute "
    "overlap_dispatch_backward_with_experts_wgrad overlap_param_gather_with_optimizer_step use_ring_exchange_p2p "
    "tp_comm_overlap_rs_dgrad distribute_saved_activations deterministic_mode fp32_residual_connection "
    "first_last_layers_bf16 moe_shared_expert_overlap moe_expert_capacity_factor moe_pad_expert_input_to_capacity "
    "moe_paged_stash moe_router_force_biased mtp_use_repeated_layer nccl_ub use_sharp ddp_num_buckets "
    "fsdp_double_buffer keep_fp8_transpose_cache outer_dp_sharding_strategy optimizer_offload_fraction "
    "main_params_dtype empty_unused_memory_level gtp_weight_remat_size mlp_chunks_for_training fp16_lm_cross_entropy "
    "heterogeneous_layers_config_path decoder_num_layers no_rope_freq freeze_* profile vision_model_type yaml_cfg";

/// Those of them that are not off by default.
constexpr std::string_view usual_arguments =
    "outer_dp_sharding_strategy=no_shard optimizer_offload_fraction=1* main_params_dtype=*32 gtp_weight_remat_size=1 "
    "mlp_chunks_for_training=1 ";

/// Data, checkpoints, logs and numerics; and what the simulation takes for granted, or reads only where it matters.
constexpr std::string_view harmless_arguments =
    "lr lr_* *_lr decoupled_* *weight_decay* clip_grad adam_* sgd_* muon_* *loss_scale* hysteresis seed *init_method* "
    "init_model_* use_cpu_initialization *_path *_dir *_file *_port split mock_data data_* dataloader_type num_workers "
    "num_dataset_* mmap_bin_files create_attention_mask_in_dataloader eod_mask_loss reset_position_ids tiktoken_* "
    "*tokenizer* trust_remote_code make_vocab_size_divisible_by save* load* *ckpt* *checkpoint async_save finetune "
    "*opt_param_scheduler use_checkpoint_* log_* *logging* eval_* exit_* tensorboard_* wandb_* timing_* *one_logger* "
    "profile_* distributed_* local_rank manual_gc* check_for_* rerun_mode use_mcore_models enable_experimental spec "
    "rotary_* rope_* use_rope_scaling yarn_* mscale* add_position_embedding *_epsilon apply_layernorm_1p "
    "apply_query_key_layer_scaling attention_softmax_in_fp32 squared_relu openai_gelu glu_linear_offset "
    "activation_func_clamp_value calculate_per_token_loss masked_softmax_fusion cross_entropy_fusion_impl fp8_amax_* "
    "fp8_margin fp8_interval fp4_recipe te_rng_tracker cuda_graph_warmup_steps use_precision_aware_optimizer "
    "megatron_fsdp_*grad*_dtype main_grads_dtype offload_modules fine_grained_offloading_max_inflight_offloads *_coeff "
    "mtp_loss_scaling_factor moe_router_* moe_permute_fusion moe_enable_deepep moe_flex_dispatcher_backend "
    "moe_grouped_gemm moe_token_dispatcher_type moe_layer_freq expert_model_parallel_size=1 "
    "expert_tensor_parallel_size "
    "ddp_average_in_collective ddp_impl pad_vocab_size export_* is_hybrid_model use_gloo_process_groups";

}  // namespace

std::vector<std::string> unmodelled_in_log(const ToolSettings& arguments) {
  return arguments.unread(weighty_arguments, usual_arguments);
}

std::vector<std::string> unmodelled_in_script(const ToolSettings& arguments) {
  std::vector<std::string> found = unmodelled_in_log(arguments);
  const std::string known = std::string(weighty_arguments) + " " + std::string(harmless_arguments);
  std::ranges::move(arguments.unread("*", known), std::back_inserter(found));
  return found;
}

}  // namespace fabricsim::launch
