# DeepSeek-V3 on 2,048 H800s, with the degrees, the batch and the recipe of arXiv 2412.19437.
cluster:
  node: hgx-h800
  nodes: 256
model: deepseek-v3
training:
  framework: deepseek
  precision: fp8
  sequence: 4096
  global_batch: 15360
  parallel: {pipeline: 16, expert: 64}
  schedule: dualpipe
  scaling: block
  recompute_modules: [norm, activation, latent]
  optimizer_precision: bf16
  tokens: 14.8T
