# Google's families.

gemma:
  like: .gated
  defaults: {num_hidden_layers: 28, hidden_size: 3072, num_attention_heads: 16, vocab_size: 256000,
             num_key_value_heads: 16, head_dim: 256, intermediate_size: 24576, tie_word_embeddings: true}

gemma2:
  like: [gemma, .alternating]
  defaults: {num_hidden_layers: 26, hidden_size: 2304, num_attention_heads: 8, num_key_value_heads: 4,
             intermediate_size: 9216, sliding_window: 4096, sliding_window_pattern: 2}
  keys: {norms_per_layer: 4}

gemma3_text:
  like: gemma2
  defaults: {vocab_size: 262208, sliding_window_pattern: 6}
  keys: {qk_norm: head}

gemma3:
  like: .vision
  text: gemma3_text
  defaults: {vision_config.num_hidden_layers: 12, vision_config.hidden_size: 768, vision_config.num_attention_heads: 12,
             vision_config.intermediate_size: 3072, vision_config.num_channels: 3, vision_config.patch_size: 16,
             vision_config.image_size: 224, mm_tokens_per_image: 256}
  keys:
    vision.patches: >-
      ($vision_config.image_size / $vision_config.patch_size) * ($vision_config.image_size / $vision_config.patch_size)
    vision.positions: model.vision.patches
    vision.merge: model.vision.patches < $mm_tokens_per_image ? 1 | model.vision.patches / $mm_tokens_per_image
    vision.pools: true
    vision.other_parameters: 4 * $vision_config.hidden_size  # the patches' bias, a layer norm and an RMS norm

gemma4_text:
  like: [gemma3_text, .experts]
  defaults: {hidden_size_per_layer_input: 256, num_hidden_layers: 30, vocab_size: 262144, sliding_window: 512,
             global_head_dim: 512}
  refuse:
    hidden_size_per_layer_input:
      when: $hidden_size_per_layer_input
      because: an embedding for each layer cannot be modelled; set it to 0 to leave those out
    num_kv_shared_layers:
      when: $num_kv_shared_layers
      because: layers that share keys and values cannot be modelled; set it to 0 to give each its own
  parts:
    mixer: >-
      layer + 1 == model.layers ? full_attention | $layer_types[layer]
      | (layer + 1) % $sliding_window_pattern ? sliding_attention | full_attention
    feed_forward: $enable_moe_block ? sparse | dense
  with:
    attention:
      full_attention.head_dim: $per_layer_config.*.head_dim | $global_head_dim
      full_attention.kv_heads: $per_layer_config.*.num_key_value_heads | $attention_k_eq_v ? $num_global_key_value_heads
      full_attention.keys_as_values: $attention_k_eq_v
    # The dense network runs beside the experts. Each has two norms, and the router a norm and a scale for each expert.
    experts: {shared_expert_ffn: $intermediate_size, norms_per_layer: 8, router_bias: true}

gemma4:
  like: .vision
  text: gemma4_text
  defaults: {vision_config.num_hidden_layers: 16, vision_config.hidden_size: 768, vision_config.num_attention_heads: 12,
             vision_config.intermediate_size: 3072, vision_config.patch_size: 16,
             vision_config.position_embedding_size: 10240, vision_config.pooling_kernel_size: 3,
             vision_soft_tokens_per_image: 280}
  keys:
    vision.gated: true
    vision.norms_per_layer: 4
    vision.qk_norm: head
    vision.positions: 2 * $vision_config.position_embedding_size
    vision.merge: $vision_config.pooling_kernel_size * $vision_config.pooling_kernel_size
    vision.patches: model.vision.merge * $vision_soft_tokens_per_image
    vision.pools: true
