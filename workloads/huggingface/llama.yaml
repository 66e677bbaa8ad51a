# Llama, and families that differ from it in little.

llama:
  like: .gated
  defaults: {num_hidden_layers: 32, hidden_size: 4096, num_attention_heads: 32, vocab_size: 32000,
             intermediate_size: 11008}

granite:
  like: llama

smollm3:
  like: llama
  defaults: {num_hidden_layers: 36, hidden_size: 2048, num_attention_heads: 16, vocab_size: 128256,
             num_key_value_heads: 4, tie_word_embeddings: true}

phi3:
  like: [.gated, .window]
  defaults: {num_hidden_layers: 32, hidden_size: 3072, num_attention_heads: 32, vocab_size: 32064,
             intermediate_size: 8192}

seed_oss:
  like: .gated
  defaults: {num_hidden_layers: 64, hidden_size: 4096, num_attention_heads: 80, vocab_size: 155136,
             num_key_value_heads: 8, head_dim: 128, intermediate_size: 27648, attention_dropout: 0.1,
             attention_bias: true}
  keys:
    biases: $attention_bias ? ($attention_out_bias ? attention | qkv)

olmo2:
  like: llama
  defaults: {vocab_size: 50304}
  keys: {qk_norm: full}

olmo3:
  like: [olmo2, .alternating]
  defaults: {sliding_window: 4096, sliding_window_pattern: 4}

olmoe:
  like: [olmo2, .experts]
  defaults: {num_hidden_layers: 16, hidden_size: 2048, num_attention_heads: 16, intermediate_size: 2048,
             num_local_experts: 64, num_experts_per_tok: 8}

gpt_oss:
  like: [.gated, .alternating, .experts]
  defaults: {num_hidden_layers: 36, hidden_size: 2880, num_attention_heads: 64, vocab_size: 201088,
             num_key_value_heads: 8, head_dim: 64, intermediate_size: 2880, sliding_window: 128,
             sliding_window_pattern: 2, num_local_experts: 128, num_experts_per_tok: 4}
  keys: {biases: all, attention_sinks: true}
  with:
    experts: {router_bias: true}

llama4_text:
  like: [.gated, .experts]
  defaults: {num_hidden_layers: 48, hidden_size: 5120, num_attention_heads: 40, vocab_size: 202048,
             num_key_value_heads: 8, head_dim: 128, intermediate_size_mlp: 16384, use_qk_norm: true,
             attention_chunk_size: 8192, no_rope_layer_interval: 4, interleave_moe_layer_step: 1, num_local_experts: 16,
             num_experts_per_tok: 1, intermediate_size: 8192}
  keys:
    ffn: $intermediate_size_mlp
    qk_norm: $use_qk_norm ? unweighted
  parts:
    # In no_rope_layers, 1 means that the layer does have rotary positions, and chunks.
    mixer: >-
      $attention_chunk_size
      ? ($layer_types[layer] | ($no_rope_layers[layer] | (layer + 1) % $no_rope_layer_interval) ? chunked_attention)
      | full_attention
    feed_forward: (layer in $moe_layers | (layer + 1) % $interleave_moe_layer_step == 0) ? sparse | dense
  kinds: {chunked_attention: chunked-attention}
  with:
    chunked-attention: {window: $attention_chunk_size}
    experts: {expert_ffn: $intermediate_size, shared_expert_ffn: $intermediate_size}

llama4:
  like: .vision
  text: llama4_text
  defaults: {vision_config.num_hidden_layers: 34, vision_config.hidden_size: 768, vision_config.num_attention_heads: 16,
             vision_config.intermediate_size: 5632, vision_config.num_channels: 3, vision_config.patch_size: 14,
             vision_config.image_size: 448, vision_config.projector_input_dim: 4096,
             vision_config.projector_output_dim: 4096}
  keys:
    vision.patches: >-
      ($vision_config.image_size / $vision_config.patch_size) * ($vision_config.image_size / $vision_config.patch_size)
    vision.positions: model.vision.patches + 2  # and the class token, with its position
    vision.merge: $vision_config.intermediate_size / $vision_config.hidden_size
    vision.projector: [$vision_config.projector_input_dim, $vision_config.projector_output_dim]
    vision.other_parameters: 4 * $vision_config.hidden_size  # two layer norms
