# MiniMax's families.

minimax_m2:
  like: [.gated, .experts]
  defaults: {num_hidden_layers: 62, hidden_size: 3072, num_attention_heads: 48, vocab_size: 200064,
             num_key_value_heads: 8, head_dim: 128, intermediate_size: 1536, num_local_experts: 256,
             num_experts_per_tok: 8}
  keys: {qk_norm: full}

minimax_m3_vl_text:
  like: [.gated, .experts]
  aliases:
    index_n_heads: [sparse_attention_config.sparse_num_index_heads]
    index_head_dim: [sparse_attention_config.sparse_index_dim]
    index_block_size: [sparse_attention_config.sparse_block_size]
    index_topk_blocks: [sparse_attention_config.sparse_topk_blocks]
  defaults: {num_hidden_layers: 60, hidden_size: 6144, num_attention_heads: 64, vocab_size: 200064,
             num_key_value_heads: 4, head_dim: 128, dense_intermediate_size: 12288, num_local_experts: 128,
             num_experts_per_tok: 4, intermediate_size: 3072, shared_intermediate_size: 3072, index_n_heads: 4,
             index_head_dim: 128, index_topk_blocks: 16, index_block_size: 128}
  keys: {ffn: $dense_intermediate_size, qk_norm: head}
  parts:
    mixer: >-
      $layer_types[layer] | $sparse_attention_config.sparse_attention_freq[layer] ? minimax_m3_sparse | full_attention
    feed_forward: $mlp_layer_types[layer] | $moe_layer_freq[layer] == 0 ? dense | sparse
  kinds: {minimax_m3_sparse: block-sparse-attention}
  with:
    experts: {expert_ffn: $intermediate_size, shared_expert_ffn: $shared_intermediate_size}
    block-sparse-attention:
      indexer.heads: $index_n_heads
      indexer.head_dim: $index_head_dim
      indexer.picks: $index_topk_blocks * $index_block_size
      indexer.block: $index_block_size

minimax_m3:
  like: minimax_m3_vl_text

minimax_m3_vl:
  like: .vision
  text: minimax_m3_vl_text
  aliases:
    vision_config.temporal_patch_size: [vision_config.img_token_compression_config.temporal_patch_size]
    vision_config.spatial_merge_size: [vision_config.img_token_compression_config.spatial_merge_size]
  defaults: {vision_config.num_hidden_layers: 32, vision_config.hidden_size: 1280,
             vision_config.num_attention_heads: 16, vision_config.intermediate_size: 5120,
             vision_config.num_channels: 3, vision_config.temporal_patch_size: 2, vision_config.patch_size: 14,
             vision_config.spatial_merge_size: 2, projector_hidden_size: 6144}
  keys:
    vision.patch_inputs: >-
      $vision_config.num_channels * $vision_config.temporal_patch_size
      * $vision_config.patch_size * $vision_config.patch_size
    vision.merge: $vision_config.spatial_merge_size * $vision_config.spatial_merge_size
    vision.projector: [$projector_hidden_size, model.hidden, $projector_hidden_size]
    vision.merge_after: 2
    vision.projector_biases: true
    vision.other_parameters: 2 * $vision_config.hidden_size  # a layer norm
