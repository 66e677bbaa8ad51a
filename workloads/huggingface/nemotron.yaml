# NVIDIA's hybrids, each of whose layers is one of Mamba-2, attention, an MLP and experts.

nemotron_h:
  like: [.transformer, .experts]
  aliases:
    layers_block_type: [layer_types, hybrid_override_pattern]
    head_dim: [attention_head_dim]
    n_groups: [mamba_n_groups]
    conv_kernel: [mamba_d_conv]
    chunk_size: [mamba_chunk_size]
  defaults: {hidden_size: 4096, num_attention_heads: 32, vocab_size: 131072, num_key_value_heads: 8, head_dim: 128,
             intermediate_size: 21504, num_local_experts: 8, num_experts_per_tok: 2, moe_intermediate_size: 7688,
             moe_shared_expert_intermediate_size: 7688, n_group: 1, topk_group: 1, mamba_num_heads: 128,
             mamba_head_dim: 64, n_groups: 8, ssm_state_size: 128, conv_kernel: 4, chunk_size: 128}
  keys:
    layers: $layers_block_type.size
    norm: rms
    biases: none
    rotary: false
  parts:
    mixer: $layers_block_type[layer]
    feed_forward:
  kinds:
    M: mamba-2
    E: experts
    "*": attention
    "-": mlp
    mamba: mamba-2
    linear_attention: mamba-2
    moe: experts
    attention: attention
    mlp: mlp
  with:
    mamba-2:
      mamba.heads: $mamba_num_heads
      mamba.head_dim: $mamba_head_dim
      mamba.groups: $n_groups
      mamba.state: $ssm_state_size
      mamba.convolution: $conv_kernel
      mamba.chunk: $chunk_size
    experts:
      shared_expert_ffn: $moe_shared_expert_intermediate_size
      expert_latent: $moe_latent_size
      mtp_parts: [attention, experts]
