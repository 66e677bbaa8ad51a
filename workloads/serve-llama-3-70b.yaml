# Llama 3 70B served on one node of 8 H100s.
cluster:
  node: dgx-h100
model: llama-3-70b
serving:
  engine: vllm
  precision: fp8
  kv_precision: fp8
  parallel: {tensor: 4}
  input: 1000
  output: 500
  length_spread: 0.2
  concurrency: 128
  limits: {ttft: 500 ms, tpot: 30 ms}
