# Nemotron 3 Ultra, from its config.json: 549,308,968,960 parameters.
layers: 108
hidden: 8192
heads: 64
vocab: 131072
kv_heads: 2
head_dim: 128
ffn: 5120
norm: rms
biases: none
rotary: false
experts: 512
experts_per_token: 22
expert_ffn: 5120
shared_expert_ffn: 10240
expert_latent: 2048
mtp_parts: [attention, experts]
mamba: {heads: 256, head_dim: 64, groups: 8, state: 128, convolution: 4, chunk: 128}
layer_kinds: [
  &m {parts: [mamba-2]}, &e {parts: [experts]}, *m, *e, *m, *e, *m, &a {parts: [attention]}, *e, *m, *e, *m, *e, *m, *a,
  *e, *m, *e, *m, *e, *m, *e, *m, *a, *e, *m, *e, *m, *e, *m, *e, *m, *a, *e, *m, *e, *m, *e, *m, *a, *e, *m, *e, *m,
  *e, *m, *e, *m, *a, *e, *m, *e, *m, *e, *m, *e, *m, *a, *e, *m, *e, *m, *e, *m, *a, *e, *m, *e, *m, *e, *m, *e, *m,
  *a, *e, *m, *e, *m, *e, *m, *e, *m, *a, *e, *m, *e, *m, *e, *m, *a, *e, *m, *e, *m, *e, *m, *e, *m, *a, *e, *m, *e]
