# DeepSeek's families, and Moonshot's and Z.ai's that build on them.

deepseek_v2:
  like: [.gated, .experts, .latent]
  defaults: {num_hidden_layers: 32, hidden_size: 4096, num_attention_heads: 32, vocab_size: 102400,
             qk_nope_head_dim: 128, qk_rope_head_dim: 64, intermediate_size: 11008, q_lora_rank: 1536,
             kv_lora_rank: 512, v_head_dim: 128, num_local_experts: 64, moe_intermediate_size: 1407,
             n_shared_experts: 2}

deepseek_v3:
  like: deepseek_v2
  defaults: {num_hidden_layers: 61, hidden_size: 7168, num_attention_heads: 128, vocab_size: 129280,
             intermediate_size: 18432, first_k_dense_replace: 3, num_local_experts: 256, num_experts_per_tok: 8,
             moe_intermediate_size: 2048, n_shared_experts: 1, n_group: 8, topk_group: 4}
  with:
    experts: {router_bias: true}

deepseek_v32:
  like: deepseek_v3
  defaults: {index_n_heads: 64, index_head_dim: 128, index_topk: 2048}
  keys: &indexer
    indexer.heads: $index_n_heads
    indexer.head_dim: $index_head_dim
    indexer.picks: $index_topk
  parts: {mixer: full}
  kinds: {full: sparse-attention}

deepseek_v4:
  like: [.gated, .experts]
  aliases:
    compress_rates.compressed_sparse_attention: [compress_rate_csa]
    compress_rates.heavily_compressed_attention: [compress_rate_hca]
  defaults: {num_hidden_layers: 43, hidden_size: 4096, num_attention_heads: 64, vocab_size: 129280,
             num_key_value_heads: 1, head_dim: 512, intermediate_size: 2048, sliding_window: 128, hc_mult: 4,
             q_lora_rank: 1024, o_groups: 8, o_lora_rank: 1024, num_local_experts: 256, num_experts_per_tok: 6,
             moe_intermediate_size: 2048, n_shared_experts: 1, index_n_heads: 64, index_head_dim: 128, index_topk: 512}
  keys:
    window: $sliding_window
    residual_streams: $hc_mult
    compressed.query_rank: $q_lora_rank
    compressed.output_groups: $o_groups
    compressed.output_rank: $o_lora_rank
    compressed.ratio: $compress_rates.heavily_compressed_attention
    compressed.sparse_ratio: $compress_rates.compressed_sparse_attention
    mtp_parts: [uncompressed-attention, experts]
  parts:
    mixer: $layer_types[layer] | $compress_ratios[layer] | layer > 1 ? layer % 2 ? 4 | 128
    feed_forward: sparse
  kinds:
    0: uncompressed-attention
    4: compressed-sparse-attention
    128: compressed-attention
    sliding_attention: uncompressed-attention
    compressed_sparse_attention: compressed-sparse-attention
    heavily_compressed_attention: compressed-attention
    full_attention:
  with:
    compressed-sparse-attention: *indexer

deepseek_ref:
  like: deepseek_v4

kimi_k2:
  like: deepseek_v3

kimi_k25:
  like: .vision
  text: deepseek_v3
  aliases:
    vision_config.num_hidden_layers: [vision_config.vt_num_hidden_layers]
    vision_config.hidden_size: [vision_config.vt_hidden_size]
    vision_config.num_attention_heads: [vision_config.vt_num_attention_heads]
    vision_config.intermediate_size: [vision_config.vt_intermediate_size]
    vision_config.pos_emb_height: [vision_config.init_pos_emb_height]
    vision_config.pos_emb_width: [vision_config.init_pos_emb_width]
  defaults: {vision_config.num_hidden_layers: 27, vision_config.hidden_size: 1152,
             vision_config.num_attention_heads: 16, vision_config.intermediate_size: 4304, vision_config.patch_size: 14,
             vision_config.pos_emb_height: 64, vision_config.pos_emb_width: 64, vision_config.merge_kernel_size.0: 2}
  keys:
    vision.positions: $vision_config.pos_emb_height * $vision_config.pos_emb_width
    vision.merge: $vision_config.merge_kernel_size.0 * $vision_config.merge_kernel_size.0
    vision.projector: [model.vision.merge * $vision_config.hidden_size]
    vision.projector_biases: true
    vision.other_parameters: 5 * $vision_config.hidden_size  # the patches' bias and two layer norms

kimi_linear:
  like: deepseek_v2
  aliases:
    linear_num_heads: [linear_attn_config.num_heads]
    linear_head_dim: [linear_attn_config.head_dim]
    linear_conv_kernel_dim: [linear_attn_config.short_conv_kernel_size]
  defaults: {num_hidden_layers: 27, hidden_size: 2304, vocab_size: 163840, intermediate_size: 9216, q_lora_rank: null,
             first_k_dense_replace: 1, num_local_experts: 256, num_experts_per_tok: 8, moe_intermediate_size: 1024,
             n_shared_experts: 1, n_group: 1, topk_group: 1, linear_num_heads: 32, linear_head_dim: 128,
             linear_conv_kernel_dim: 4}
  keys: {rotary: false}
  parts:
    mixer: >-
      $layer_types[layer]
      | (layer + 1 in $linear_attn_config.full_attn_layers | layer ? layer % 4 == 0) ? full_attention | linear_attention
  kinds: {linear_attention: kimi-delta-attention}
  with:
    kimi-delta-attention:
      linear_attention.heads: $linear_num_heads
      linear_attention.key_dim: $linear_head_dim
      linear_attention.value_dim: $linear_head_dim
      linear_attention.convolution: $linear_conv_kernel_dim
      linear_attention.full_gate: $linear_attn_config.use_full_rank_gate
    latent-attention:
      attention_gate: $mla_use_output_gate ? full
    experts: {expert_latent: $routed_expert_hidden_size}

# Its attention over earlier layers' outputs, and the norm of its experts' latent, are left out.
kimi_k3:
  like: kimi_k25
  text: kimi_linear
  keys:
    vision.head_dim: $vision_config.qkv_hidden_size / $vision_config.num_attention_heads
    vision.norm: rms
    vision.biases: none
    vision.projector_biases: false
    vision.other_parameters: $vision_config.hidden_size + model.hidden  # two RMS norms

glm4:
  like: .gated
  defaults: {num_hidden_layers: 40, hidden_size: 4096, num_attention_heads: 32, vocab_size: 151552,
             num_key_value_heads: 2, head_dim: 128, intermediate_size: 13696, attention_bias: true}
  keys:
    biases: $attention_bias ? qkv
    norms_per_layer: 4

glm4_moe:
  like: [.gated, .experts]
  defaults: {num_hidden_layers: 46, hidden_size: 4096, num_attention_heads: 96, vocab_size: 151552,
             num_key_value_heads: 8, intermediate_size: 10944, first_k_dense_replace: 1, num_local_experts: 128,
             num_experts_per_tok: 8, moe_intermediate_size: 1408, n_shared_experts: 1, n_group: 1, topk_group: 1}
  keys:
    head_dim: $head_dim | $hidden_size / $num_attention_heads
    biases: $attention_bias ? qkv
    qk_norm: $use_qk_norm ? head

glm4_moe_lite:
  like: deepseek_v2
  defaults: {num_hidden_layers: 47, hidden_size: 2048, num_attention_heads: 20, vocab_size: 154880,
             qk_nope_head_dim: 192, intermediate_size: 10240, q_lora_rank: 768, v_head_dim: 256,
             first_k_dense_replace: 1, num_experts_per_tok: 4, moe_intermediate_size: 1536, n_shared_experts: 1,
             n_group: 1, topk_group: 1}

glm_moe_dsa:
  like: deepseek_v32
  defaults: {num_hidden_layers: 78, hidden_size: 6144, num_attention_heads: 64, vocab_size: 154880,
             qk_nope_head_dim: 192, intermediate_size: 12288, q_lora_rank: 2048, v_head_dim: 256, index_n_heads: 32,
             index_skip_topk_offset: 2, n_group: 1, topk_group: 1}
  parts:
    mixer: >-
      $indexer_types[layer] | $index_topk_pattern[layer]
      | $index_topk_freq ? (layer + 1 - $index_skip_topk_offset) % $index_topk_freq ? shared | full
  kinds: {F: sparse-attention, S: shared-sparse-attention, shared: shared-sparse-attention}
