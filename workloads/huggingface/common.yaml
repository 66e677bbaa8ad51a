# How a config.json becomes the keys of `model:`. docs/models.md explains the sections and the formulas.
# Throughout this folder, `defaults` are those of each family's class in Hugging Face Transformers 5.17.
# A name that starts with a dot is a part that families share.

.transformer:
  aliases:
    num_hidden_layers: [n_layer, n_layers]
    hidden_size: [n_embd, n_embed, d_model]
    num_attention_heads: [n_head, n_heads]
    intermediate_size: [n_inner, ffn_dim]
  keys:
    layers: $num_hidden_layers
    hidden: $hidden_size
    heads: $num_attention_heads
    vocab: $vocab_size
    kv_heads: $num_key_value_heads
    head_dim: $head_dim
    ffn: $intermediate_size
    tied_embeddings: $tie_word_embeddings | false
    dropout: $attention_dropout > 0 | false
  parts:
    mixer: full_attention
    feed_forward: dense
  kinds: {full_attention: attention, dense: mlp}

.gated:
  like: .transformer
  keys:
    gated: true
    biases: $attention_bias ? ($mlp_bias ? all | attention)

.window:
  parts:
    mixer: $sliding_window ? ($layer_types[layer] | sliding_attention) | full_attention
  kinds: {sliding_attention: sliding-attention}
  with:
    sliding-attention: {window: $sliding_window}

# One layer in each few has no window.
.alternating:
  like: .window
  parts:
    mixer: >-
      $sliding_window ? ($layer_types[layer] | (layer + 1) % $sliding_window_pattern ? sliding_attention)
      | full_attention

.experts:
  aliases:
    num_local_experts: [num_experts, n_routed_experts]
    num_experts_per_tok: [experts_per_token, num_experts_per_token, top_k_experts]
    n_shared_experts: [num_shared_experts]
    n_group: [num_expert_group]
  parts:
    feed_forward: >-
      $mlp_layer_types[layer] | layer < $first_k_dense_replace ? dense | layer in $mlp_only_layers ? dense
      | (layer + 1) % $decoder_sparse_step ? dense | layer % $moe_layer_freq ? dense
      | $num_local_experts ? sparse | dense
  kinds: {sparse: experts}
  with:
    experts:
      experts: $num_local_experts
      experts_per_token: $num_experts_per_tok
      expert_ffn: $moe_intermediate_size
      shared_expert_ffn: $n_shared_experts * $moe_intermediate_size
      nodes_per_token: $n_group > 1 ? $topk_group

.latent:
  keys:
    kv_heads:
    head_dim: $qk_nope_head_dim + $qk_rope_head_dim
    latent.query_rank: $q_lora_rank
    latent.kv_rank: $kv_lora_rank
    latent.rope_dim: $qk_rope_head_dim
    latent.value_dim: $v_head_dim
  kinds: {full_attention: latent-attention}

# A family with `text` holds a language model under text_config, and writes its own keys over that one's.
.vision:
  keys:
    tied_embeddings: $tie_word_embeddings
    vision.layers: $vision_config.num_hidden_layers
    vision.hidden: $vision_config.hidden_size
    vision.heads: $vision_config.num_attention_heads
    vision.ffn: $vision_config.intermediate_size
    vision.patch_inputs: ($vision_config.num_channels | 3) * $vision_config.patch_size * $vision_config.patch_size
