# vLLM before 2025: whole prompts go first while decoding waits, and the GPU waits for the scheduler at every step.
base: engine
launcher: vllm
scheduler:
  budgets:
    - {max_batch: 256, max_batch_tokens: 8192}  # the tokens are the model's longest sequence, for which this stands
  mixes: false
  chunks: false
memory: {page: 16, usable: 0.9}
graphs: {batch: 256}
host:
  step: 2 ms  # fit serving 0.2..10
  sequence: 50 us  # fit serving 5..400
