# TensorRT-LLM: decoding first and whole prompts after it, and a request only if its cache will fit to the end.
# Source: its pages on the scheduler and on tuning.
base: engine
scheduler:
  budgets:
    - {max_batch: 2048, max_batch_tokens: 8192}
  chunks: false
  plans_ahead: true
  reserves: 1
memory: {page: 32, kv_share: 0.9}
graphs: {batch: 2048}
