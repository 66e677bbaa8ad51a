# Alibaba's families.

qwen2:
  like: [.gated, .window]
  defaults: {num_hidden_layers: 32, hidden_size: 4096, num_attention_heads: 32, vocab_size: 151936,
             num_key_value_heads: 32, intermediate_size: 22016, sliding_window: 4096, max_window_layers: 28}
  keys: {biases: qkv}
  parts:
    mixer: >-
      $use_sliding_window ? $sliding_window ? ($layer_types[layer] | layer + 1 > $max_window_layers ? sliding_attention)
      | full_attention

qwen2_moe:
  like: [qwen2, .experts]
  defaults: {num_hidden_layers: 24, hidden_size: 2048, num_attention_heads: 16, num_key_value_heads: 16,
             intermediate_size: 5632, qkv_bias: true, decoder_sparse_step: 1, num_local_experts: 60,
             num_experts_per_tok: 4, moe_intermediate_size: 1408, shared_expert_intermediate_size: 5632}
  keys:
    biases: $qkv_bias ? qkv
  parts:
    mixer: >-
      $use_sliding_window ? $sliding_window
      ? ($layer_types[layer] | layer < $max_window_layers ? (layer + 1) % 2 ? sliding_attention) | full_attention
  with:
    experts: {shared_expert_ffn: $shared_expert_intermediate_size, shared_expert_gate: true}

qwen3:
  like: qwen2
  defaults: {head_dim: 128}
  keys:
    biases: $attention_bias ? attention
    qk_norm: head

qwen3_moe:
  like: [qwen3, .experts]
  defaults: {num_hidden_layers: 24, hidden_size: 2048, num_key_value_heads: 4, head_dim: null, intermediate_size: 6144,
             max_window_layers: 0, decoder_sparse_step: 1, num_local_experts: 128, num_experts_per_tok: 8,
             moe_intermediate_size: 768}

qwen3_5_text:
  like: .gated
  defaults: {num_hidden_layers: 32, hidden_size: 4096, num_attention_heads: 16, vocab_size: 248320,
             num_key_value_heads: 4, head_dim: 256, intermediate_size: 12288, full_attention_interval: 4,
             linear_num_value_heads: 32, linear_num_key_heads: 16, linear_key_head_dim: 128, linear_value_head_dim: 128,
             linear_conv_kernel_dim: 4}
  keys: {qk_norm: head}
  parts:
    mixer: $layer_types[layer] | (layer + 1) % $full_attention_interval ? linear_attention | full_attention
  kinds: {linear_attention: gated-delta-net}
  with:
    attention: {attention_gate: full}
    gated-delta-net:
      linear_attention.heads: $linear_num_value_heads
      linear_attention.key_heads: $linear_num_key_heads
      linear_attention.key_dim: $linear_key_head_dim
      linear_attention.value_dim: $linear_value_head_dim
      linear_attention.convolution: $linear_conv_kernel_dim

qwen3_5_moe_text:
  like: [qwen3_5_text, .experts]
  defaults: {num_hidden_layers: 40, hidden_size: 2048, num_key_value_heads: 2, intermediate_size: null,
             num_local_experts: 256, num_experts_per_tok: 8, moe_intermediate_size: 512,
             shared_expert_intermediate_size: 512}
  with:
    experts: {shared_expert_ffn: $shared_expert_intermediate_size, shared_expert_gate: true}

qwen3_next:
  like: qwen3_5_moe_text
  defaults: {num_hidden_layers: 48, vocab_size: 151936, intermediate_size: 5632, decoder_sparse_step: 1,
             num_local_experts: 512, num_experts_per_tok: 10}

qwen3_vl_text:
  like: qwen3
  defaults: {sliding_window: null, max_window_layers: null}

qwen3_vl_moe_text:
  like: qwen3_moe
  defaults: {num_attention_heads: 16, num_key_value_heads: 16, intermediate_size: 5632, sliding_window: null,
             num_local_experts: 60, num_experts_per_tok: 4, moe_intermediate_size: 1408}

qwen3_5:
  like: .vision
  text: qwen3_5_text
  defaults: {vision_config.depth: 27, vision_config.hidden_size: 1152, vision_config.num_heads: 16,
             vision_config.intermediate_size: 4304, vision_config.in_channels: 3, vision_config.temporal_patch_size: 2,
             vision_config.patch_size: 16, vision_config.num_position_embeddings: 2304,
             vision_config.spatial_merge_size: 2}
  keys:
    vision.layers: $vision_config.depth
    vision.heads: $vision_config.num_heads
    vision.patch_inputs: >-
      $vision_config.in_channels * $vision_config.temporal_patch_size
      * $vision_config.patch_size * $vision_config.patch_size
    vision.positions: $vision_config.num_position_embeddings
    vision.merge: $vision_config.spatial_merge_size * $vision_config.spatial_merge_size
    vision.projector: [model.vision.merge * $vision_config.hidden_size]
    vision.projector_biases: true
    vision.other_parameters: 3 * $vision_config.hidden_size  # the patches' bias and a layer norm

qwen3_5_moe:
  like: qwen3_5
  text: qwen3_5_moe_text

# Some of its layers have a projector of their own, with a layer norm of the merged patches.
qwen3_vl:
  like: qwen3_5
  text: qwen3_vl_text
  defaults: {vision_config.deepstack_visual_indexes: [8, 16, 24]}
  keys:
    vision.projectors: 1 + ($vision_config.deepstack_visual_indexes.size | 0)
    vision.other_parameters: >-
      (3 + 2 * model.vision.merge * ($vision_config.deepstack_visual_indexes.size | 0)) * $vision_config.hidden_size

qwen3_vl_moe:
  like: qwen3_vl
  text: qwen3_vl_moe_text
