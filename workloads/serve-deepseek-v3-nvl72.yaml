# DeepSeek-V3 served on one GB200 NVL72, with wide experts and separate prefill.
cluster: nvl72
model: deepseek-v3
serving:
  engine: tensorrt-llm
  precision: fp4
  kv_precision: fp8
  parallel: {attention_data: 32, expert: 32}
  prefill:
    replicas: 10
    parallel: {attention_data: 4, expert: 4}
    max_batch_tokens: 16384
  input: 8000
  output: 1000
  length_spread: 0.1
  concurrency: 1280
  limits: {ttft: 5 s, tpot: 50 ms}
