# Mistral AI's families.

mistral:
  like: [.gated, .window]
  defaults: {num_hidden_layers: 32, hidden_size: 4096, num_attention_heads: 32, vocab_size: 32000,
             num_key_value_heads: 8, intermediate_size: 14336, sliding_window: 4096}

ministral:
  like: mistral

ministral3:
  like: mistral
  defaults: {num_hidden_layers: 34, vocab_size: 131072, head_dim: 128, sliding_window: null}

mixtral:
  like: [.gated, .window, .experts]
  defaults: {num_hidden_layers: 32, hidden_size: 4096, num_attention_heads: 32, vocab_size: 32000,
             num_key_value_heads: 8, intermediate_size: 14336, num_local_experts: 8, num_experts_per_tok: 2}

mistral4:
  like: deepseek_v2
  defaults: {num_hidden_layers: 36, vocab_size: 131072, qk_nope_head_dim: 64, intermediate_size: 12288,
             q_lora_rank: 1024, kv_lora_rank: 256, num_local_experts: 128, num_experts_per_tok: 4,
             moe_intermediate_size: 2048, n_shared_experts: 1, n_group: 1, topk_group: 1}

# Its class ties the embeddings by default, but the checkpoints that leave the key out are untied.
mistral3:
  like: .vision
  text: mistral
  defaults: {vision_config.num_hidden_layers: 24, vision_config.hidden_size: 1024,
             vision_config.num_attention_heads: 16, vision_config.intermediate_size: 4096,
             vision_config.num_channels: 3, vision_config.patch_size: 14, spatial_merge_size: 2}
  keys:
    vision.gated: true
    vision.merge: $spatial_merge_size * $spatial_merge_size
    vision.projector: [$vision_config.hidden_size, model.hidden]
    # Two RMS norms, and the biases of the last two matrices.
    vision.other_parameters: 2 * $vision_config.hidden_size + ($multimodal_projector_bias ? 2 * model.hidden | 0)
