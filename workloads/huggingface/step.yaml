# StepFun's families.

step3p5:
  like: [.gated, .window, .experts]
  aliases:
    num_key_value_heads: [num_attention_groups]
    num_local_experts: [num_experts, n_routed_experts, moe_num_experts]
    num_experts_per_tok: [moe_top_k]
    share_expert_dim: [share_expert_dims]
    num_sliding_attention_heads: [attention_other_setting.num_attention_heads]
  defaults: {num_hidden_layers: 45, hidden_size: 4096, num_attention_heads: 64, vocab_size: 128815,
             num_key_value_heads: 8, head_dim: 128, intermediate_size: 11264, first_k_dense_replace: 3,
             num_local_experts: 288, num_experts_per_tok: 8, moe_intermediate_size: 1280, share_expert_dim: 1280}
  keys: {qk_norm: head, attention_gate: head}
  parts:
    mixer: $sliding_window ? $layer_types[layer] | full_attention
  with:
    experts: {shared_expert_ffn: $share_expert_dim}
    sliding-attention:
      heads: $num_sliding_attention_heads
      full_attention.heads: $num_sliding_attention_heads ? $num_attention_heads

# Two strided convolutions merge its patches. They run here as one matrix, which has three quarters of their weights.
step3p7:
  like: .vision
  text: step3p5
  aliases:
    vision_config.hidden_size: [vision_config.width]
    vision_config.num_hidden_layers: [vision_config.layers]
    vision_config.num_attention_heads: [vision_config.heads]
  defaults: {vision_config.num_hidden_layers: 47, vision_config.hidden_size: 1536,
             vision_config.num_attention_heads: 16, vision_config.num_channels: 3, vision_config.patch_size: 14,
             vision_config.image_size: 728}
  keys:
    vision.ffn: 35 * $vision_config.hidden_size / 6
    vision.patches: >-
      ($vision_config.image_size / $vision_config.patch_size) * ($vision_config.image_size / $vision_config.patch_size)
    vision.positions: model.vision.patches
    vision.merge: 16
    vision.projector: [4 * model.vision.hidden]
    # The rest of those weights, their biases, a layer norm, and two scales in each layer.
    vision.other_parameters: (26 * model.vision.hidden + 8 + 2 * model.vision.layers) * model.vision.hidden
