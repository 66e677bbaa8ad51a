# MiMo-V2-Flash, from its config.json: 308,778,769,408 parameters.
layers: 48
hidden: 4096
heads: 64
vocab: 152576
kv_heads: 8
head_dim: 192
ffn: 16384
gated: true
value_dim: 128
window: 128
attention_sinks: true
experts: 256
experts_per_token: 8
expert_ffn: 2048
full_attention: {kv_heads: 4}
layer_kinds: [
  {parts: [attention, mlp]}, {repeat: 4, parts: [sliding-attention, experts]}, &full {parts: [attention, experts]},
  &sliding {repeat: 5, parts: [sliding-attention, experts]}, *full, *sliding, *full, *sliding, *full, *sliding, *full,
  *sliding, *full, *sliding, *full, *sliding, *full]
