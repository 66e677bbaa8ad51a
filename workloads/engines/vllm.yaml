# vLLM's v1 engine: running requests go first, and chunks of prompts fill the rest of each step.
# Source: vLLM of August 2025 (engine/arg_utils.py, config/cache.py, v1/core/sched).
base: engine
launcher: vllm
scheduler:
  budgets:
    - {max_batch: 256, max_batch_tokens: 2048}
    - {from: 70 GiB, except: ampere, max_batch: 1024, max_batch_tokens: 8192}
memory: {page: 16, usable: 0.9}
graphs: {batch: 512, prompt_tokens: 512}
