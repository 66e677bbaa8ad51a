# Gemma 4 26B-A4B, from its config.json: 25,233,141,760 parameters, and 572,792,112 in its vision tower.
layers: 30
hidden: 2816
heads: 16
vocab: 262144
kv_heads: 8
head_dim: 256
ffn: 2112
tied_embeddings: true
gated: true
norms_per_layer: 8
qk_norm: head
window: 1024
experts: 128
experts_per_token: 8
expert_ffn: 704
shared_expert_ffn: 2112
router_bias: true
full_attention: {head_dim: 512, kv_heads: 2, keys_as_values: true}
full_attention_every: 6
vision: {layers: 27, hidden: 1152, heads: 16, ffn: 4304, patch_inputs: 768, gated: true, norms_per_layer: 4,
         qk_norm: head, positions: 20480, merge: 9, patches: 2520, pools: true}
