#include "scenario/keys/layer_keys.hpp"

#include "scenario/bind.hpp"

namespace fabricsim {

Keys keys_of(LayerGroup& group) {
  return {
      key("repeat", group.repeat, "How many such layers follow one another.").between(1, most_model_layers),
      key("parts", group.parts, "The layer's one or two parts, each after a norm of its own.").required(),
  };
}

Keys keys_of(LatentAttention& latent) {
  return {
      key("query_rank", latent.query_rank, "Width of the queries' latent; 0 projects them directly.")
          .between(0, most_model_hidden),
      key("kv_rank", latent.kv_rank, "Width of the latent that keys and values share.").between(1, most_model_hidden),
      key("rope_dim", latent.rope_dim, "The part of head_dim that carries positions.").between(0, most_model_heads),
      key("value_dim", latent.value_dim, "Width of a head's values.").between(1, most_model_heads),
  };
}

Keys keys_of(FullAttention& full) {
  return {
      key("heads", full.heads, "Attention heads.").between(1, most_model_heads).by_default("the model's"),
      key("head_dim", full.head_dim, "Width of a head.").between(1, most_model_heads).by_default("the model's"),
      key("kv_heads", full.kv_heads, "Heads of keys and values.")
          .between(1, most_model_heads)
          .by_default("the model's"),
      key("keys_as_values", full.keys_as_values, "Whether one matrix gives both keys and values."),
  };
}

Keys keys_of(Indexer& indexer) {
  return {
      key("heads", indexer.heads, "Heads, which share one key for each token.").between(1, most_model_heads),
      key("head_dim", indexer.head_dim, "Width of a head.").between(1, most_model_heads),
      key("picks", indexer.picks, "Tokens or pooled entries that it picks for each query.").between(1, most_model_rows),
      key("block", indexer.block, "How many of those it ranks as one.").between(1, 4096),
  };
}

Keys keys_of(CompressedAttention& sizes) {
  return {
      key("query_rank", sizes.query_rank, "Width of the queries' latent.").between(1, most_model_hidden),
      key("output_groups", sizes.output_groups, "Groups of heads in the output projection.").between(1, 256),
      key("output_rank", sizes.output_rank, "Width of each group's output.").between(1, most_model_hidden),
      key("ratio", sizes.ratio, "Tokens for each entry of compressed-attention.").between(1, 1 << 16),
      key("sparse_ratio", sizes.sparse_ratio, "The same of compressed-sparse-attention.").between(1, 1 << 16),
  };
}

Keys keys_of(LinearAttention& sizes) {
  return {
      key("heads", sizes.heads, "Heads of values, each with a state.").between(1, most_model_heads),
      key("key_heads", sizes.key_heads, "Heads of queries and keys.").between(1, most_model_heads).by_default("heads"),
      key("key_dim", sizes.key_dim, "Width of a head's queries and keys.").between(1, most_model_heads),
      key("value_dim", sizes.value_dim, "Width of a head's values.").between(1, most_model_heads),
      key("convolution", sizes.convolution, "Tokens that the short convolution sees.").between(1, 64),
      key("full_gate", sizes.full_gate, "Whether the output gate of kimi-delta-attention has no bottleneck."),
  };
}

Keys keys_of(Mamba& sizes) {
  return {
      key("heads", sizes.heads, "Heads, each with a state.").between(1, most_model_heads),
      key("head_dim", sizes.head_dim, "Width of a head.").between(1, most_model_heads),
      key("groups", sizes.groups, "Groups of heads that share B and C.").between(1, most_model_heads),
      key("state", sizes.state, "The state's size for each channel.").between(1, most_model_heads),
      key("convolution", sizes.convolution, "Tokens that the short convolution sees.").between(1, 64),
      key("chunk", sizes.chunk, "Tokens that its kernel takes at once.").between(1, 4096),
  };
}

Keys keys_of(Vision& vision) {
  return {
      key("images", vision.images, "In each sequence, whose length includes their tokens; 0 trains on text alone.")
          .between(0, 4096)
          .notable(),
      key("patches", vision.patches, "In one image.").between(1, 1 << 20),
      key("frozen", vision.frozen, "Whether only its projector is trained."),
      key("layers", vision.layers, "Layers.").between(1, 256),
      key("hidden", vision.hidden, "Width of a patch.").between(1, most_model_hidden),
      key("heads", vision.heads, "Attention heads.").between(1, most_model_heads),
      key("head_dim", vision.head_dim, "Width of a head.").between(1, most_model_heads).by_default("hidden / heads"),
      key("ffn", vision.ffn, "Inner width of the feed-forward network.")
          .between(1, most_model_ffn)
          .by_default("4 x hidden"),
      key("gated", vision.gated, "Whether the feed-forward network has a gate."),
      key("norm", vision.norm, "The kind of normalization.").by_default("rms if gated, else layer"),
      key("biases", vision.biases, "Which projections add a bias.").by_default("none if gated, else all"),
      key("norms_per_layer", vision.norms_per_layer, "Norms of the residual stream in each layer.").between(1, 8),
      key("qk_norm", vision.qk_norm, "Normalization of queries and keys."),
      key("patch_inputs", vision.patch_inputs, "Values in a patch: its pixels times their channels and frames.")
          .between(1, most_model_ffn),
      key("positions", vision.positions, "Learned position embeddings.").between(0, most_model_rows),
      key("merge", vision.merge, "Patches for each token.").between(1, 1024),
      key("merge_after", vision.merge_after, "The projector's matrices that come before the merging.").between(0, 8),
      key("pools", vision.pools, "Whether those patches are averaged, and not set side by side."),
      key("projector", vision.projector, "Widths between its hidden size and the model's.")
          .between(1, most_model_hidden),
      key("projectors", vision.projectors, "Projectors, which read from different layers.").between(1, 64),
      key("projector_biases", vision.projector_biases, "Whether the projector's matrices add a bias."),
      key("other_parameters", vision.other_parameters, "Those that the other keys leave out, such as outer norms.")
          .between(0, 1 << 30),
  };
}

}  // namespace fabricsim
