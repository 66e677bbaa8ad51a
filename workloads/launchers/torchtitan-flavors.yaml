# The models that torchtitan has built in, by family and flavor: torchtitan/models/*/__init__.py of v0.2.2 (`toml`) and
# of commit b5bcd76c6 (`python`).
llama3 debugmodel: {model: {layers: 6, hidden: 256, heads: 16, ffn: 768, gated: true, vocab: 2048}}
llama3 1B:
  only: python
  model: {base: llama-3-8b, name: llama-3.2-1b, layers: 16, hidden: 2048, ffn: 8192, tied_embeddings: true}
llama3 3B:
  only: python
  model: {base: llama-3-8b, name: llama-3.2-3b, layers: 28, hidden: 3072, heads: 24, ffn: 8192, tied_embeddings: true}
llama3 8B: {model: llama-3-8b}
llama3 70B: {model: llama-3-70b}
llama3 405B: {model: llama-3-405b}
llama4 17bx16e: {only: toml, model: llama-4-scout}
llama4 17bx128e:
  only: toml
  model:
    base: llama-4-scout
    name: llama-4-maverick
    experts: 128
    layer_kinds:
      - {parts: [chunked-attention, mlp]}
      - {parts: [chunked-attention, experts]}
      - {parts: [chunked-attention, mlp]}
      - {parts: [attention, experts]}
qwen3 0.6B: {model: {base: qwen3-8b, name: qwen3-0.6b, layers: 28, hidden: 1024, heads: 16, head_dim: 128, ffn: 3072, tied_embeddings: true}}
qwen3 1.7B: {model: {base: qwen3-8b, name: qwen3-1.7b, layers: 28, hidden: 2048, heads: 16, head_dim: 128, ffn: 6144, tied_embeddings: true}}
qwen3 4B: {model: {base: qwen3-8b, name: qwen3-4b, hidden: 2560, head_dim: 128, ffn: 9728, tied_embeddings: true}}
qwen3 8B: {model: qwen3-8b}
qwen3 14B: {model: qwen3-14b}
qwen3 32B: {model: qwen3-32b}
qwen3 30B-A3B: {model: qwen3-30b-a3b}
qwen3 235B-A22B: {model: qwen3-235b-a22b}
deepseek_v3 16B:
  model: {base: deepseek-v3, name: deepseek-16b, layers: 27, hidden: 2048, heads: 16, ffn: 10944, vocab: 102400,
          latent: {query_rank: 0}, dense_layers: 1, experts: 64, experts_per_token: 6, expert_ffn: 1408,
          shared_expert_ffn: 2816, nodes_per_token: 0}
deepseek_v3 236B:
  model: {base: deepseek-v3, name: deepseek-236b, layers: 60, hidden: 5120, ffn: 12288, vocab: 102400, dense_layers: 1,
          experts: 160, experts_per_token: 6, expert_ffn: 1536, shared_expert_ffn: 3072, nodes_per_token: 3}
deepseek_v3 671B: {model: deepseek-v3}
gpt_oss 20b: {model: gpt-oss-20b}
gpt_oss 120b: {model: gpt-oss-120b}
