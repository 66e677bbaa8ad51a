# Xiaomi's families.

mimo:
  like: qwen2

mimo_v2_flash:
  like: [.gated, .window, .experts]
  defaults: {num_hidden_layers: 48, hidden_size: 4096, num_attention_heads: 64, vocab_size: 152576,
             num_key_value_heads: 4, head_dim: 192, intermediate_size: 16384, v_head_dim: 128, sliding_window: 128,
             num_local_experts: 256, num_experts_per_tok: 8, moe_intermediate_size: 2048, n_group: 1, topk_group: 1}
  keys: {value_dim: $v_head_dim}
  parts:
    mixer: >-
      $layer_types[layer] | ($hybrid_layer_pattern[layer] | layer ? (layer + 1) % 6) ? sliding_attention | full_attention
    feed_forward: $mlp_layer_types[layer] | ($moe_layer_freq[layer] | layer) ? sparse | dense
  with:
    attention: {full_attention.kv_heads: $num_key_value_heads}
    sliding-attention:
      kv_heads: $swa_num_key_value_heads | 2 * $num_key_value_heads
      attention_sinks: true
