# Nemotron 3 Nano, from its config.json: 31,577,937,344 parameters.
layers: 52
hidden: 2688
heads: 32
vocab: 131072
kv_heads: 2
head_dim: 128
ffn: 1856
norm: rms
biases: none
rotary: false
experts: 128
experts_per_token: 6
expert_ffn: 1856
shared_expert_ffn: 3712
mtp_parts: [attention, experts]
mamba: {heads: 64, head_dim: 64, groups: 8, state: 128, convolution: 4, chunk: 128}
layer_kinds: [
  &m {parts: [mamba-2]}, &e {parts: [experts]}, *m, *e, *m, &a {parts: [attention]}, *e, *m, *e, *m, *e, *m, *a, *e, *m,
  *e, *m, *e, *m, *a, *e, *m, *e, *m, *e, *m, *a, *e, *m, *e, *m, *e, *m, *a, *e, *m, *e, *m, *e, *m, *e, *m, *a, *e,
  *m, *e, *m, *e]
