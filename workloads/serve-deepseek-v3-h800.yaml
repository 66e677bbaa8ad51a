# DeepSeek-V3 served on 176 H800s, with wide experts and separate prefill. The layout is DeepSeek's own of February 2025.
cluster:
  node: hgx-h800
  nodes: 22
model: deepseek-v3
serving:
  engine: sglang
  precision: fp8
  parallel: {attention_data: 144, expert: 144}
  prefill:
    parallel: {attention_data: 32, expert: 32}
    max_batch_tokens: 16384
  input: 4400
  output: 1200
  length_spread: 0.5
  prefix_hits: 0.56
  concurrency: 3072
  limits: {ttft: 5 s, tpot: 50 ms}
