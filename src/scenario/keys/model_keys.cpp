#include "scenario/bind.hpp"
#include "scenario/keys/layer_keys.hpp"
#include "scenario/keys/training_keys.hpp"

namespace fabricsim {

constexpr double most_image_side = 1 << 14;
constexpr double most_image_channels = 1 << 16;

Keys keys_of(Image& image) {
  return {
      key("size", image.size, "Pixels along each side.").between(1, most_image_side),
      key("channels", image.channels, "Channels of the input.").between(1, most_image_channels),
  };
}

Keys keys_of(ImageLayer& layer) {
  return {
      key("convolution", layer.convolution, "A padded convolution with this many output channels.")
          .between(1, most_image_channels),
      key("linear", layer.linear, "A fully connected layer with this many outputs.").between(1, most_image_channels),
      key("pool", layer.pool, "Pooling that shrinks each side by this factor.").between(1, most_image_side),
      key("filter", layer.filter, "Side of the convolution's filter.").between(1, 64).by_default("3"),
      key("stride", layer.stride, "Stride of the convolution, in its block's first repetition.")
          .between(1, 64)
          .by_default("1"),
  };
}

Keys keys_of(ImageBlock& block) {
  return {
      key("repeat", block.repeat, "How many times the layers follow one another.").between(1, most_model_layers),
      key("batch_norm", block.batch_norm, "Whether a batch norm follows each convolution and linear layer."),
      key("residual", block.residual, "Whether each repetition adds its input to its output."),
      key("layers", block.layers, "The block's layers, in order.").required(),
  };
}

Keys keys_of(Model& model) {
  return {
      key("name", model.name, "What reports call the model."),
      key("layers", model.layers, "Transformer layers; 0 for a model of images.").between(0, most_model_layers),
      key("layer_kinds", model.layer_kinds,
          "What the layers are, in order; the list is repeated or cut to fill `layers`.")
          .by_default("attention, then an MLP or experts"),
      key("hidden", model.hidden, "Width of the residual stream.").between(0, most_model_hidden),
      key("heads", model.heads, "Attention heads.").between(0, most_model_heads),
      key("kv_heads", model.kv_heads, "Heads of keys and values; fewer than heads is grouped-query attention.")
          .between(1, most_model_heads)
          .by_default("heads"),
      key("head_dim", model.head_dim, "Width of a head's queries and keys.")
          .between(1, most_model_heads)
          .by_default("hidden / heads"),
      key("value_dim", model.value_dim, "Width of a head's values.")
          .between(1, most_model_heads)
          .by_default("head_dim"),
      key("ffn", model.ffn, "Inner width of the feed-forward network.")
          .between(1, most_model_ffn)
          .by_default("4 x hidden"),
      key("gated", model.gated, "Whether the feed-forward network has a gate, as SwiGLU has: three matrices, not two."),
      key("vocab", model.vocab, "Tokens in the vocabulary.").between(1, most_model_rows),
      key("tied_embeddings", model.tied_embeddings, "Whether the output layer reuses the embedding table."),
      key("norm", model.norm, "The kind of normalization.").by_default("rms if gated, else layer"),
      key("norms_per_layer", model.norms_per_layer, "Norms of the residual stream in each layer.").between(1, 8),
      key("qk_norm", model.qk_norm,
          "Normalization of queries and keys: for each head, over their full width, or with no weights."),
      key("biases", model.biases, "Which projections add a bias.").by_default("none if gated, else all"),
      key("rotary", model.rotary, "Whether queries and keys are rotated by position.")
          .by_default("true if gated and without learned positions"),
      key("dropout", model.dropout, "Whether attention scores and the residual stream pass through dropout.")
          .by_default("the framework's"),
      key("positions", model.positions, "Learned position embeddings.").between(0, most_model_rows),
      key("token_types", model.token_types, "Learned segment embeddings.").between(0, most_model_rows),
      key("encoder", model.encoder, "Like BERT: attention in both directions, a pooler, and a loss on masked tokens."),
      key("window", model.window, "Keys that a query sees through a sliding window, or in a chunk; 0 for all.")
          .between(0, most_model_rows),
      key("full_attention_every", model.full_attention_every, "Every this many layers, one has no window; 0 for none.")
          .between(0, most_model_layers),
      key("latent", model.latent, "Multi-head latent attention, as in DeepSeek-V3."),
      key("full_attention", model.full_attention, "Where attention without a window differs from that with one."),
      key("attention_gate", model.attention_gate,
          "A learned gate on attention's output: one for each head, or for each element."),
      key("attention_sinks", model.attention_sinks, "Whether each head has a learned score for attending to nothing."),
      key("indexer", model.indexer, "What picks the keys of sparse attention."),
      key("compressed", model.compressed, "Compressed attention, as in DeepSeek-V4."),
      key("linear_attention", model.linear_attention, "Of gated-delta-net and kimi-delta-attention."),
      key("mamba", model.mamba, "Of mamba-2."),
      key("residual_streams", model.residual_streams, "Residual streams side by side, joined by hyper-connections.")
          .between(1, 16),
      key("experts", model.experts, "Routed experts in each expert layer; 0 for a dense model.")
          .between(0, most_model_experts),
      key("experts_per_token", model.experts_per_token, "Experts that each token is routed to.")
          .between(1, most_model_experts)
          .by_default("2"),
      key("expert_ffn", model.expert_ffn, "Inner width of one expert.").between(1, most_model_ffn).by_default("ffn"),
      key("expert_latent", model.expert_latent, "Width that tokens narrow to on their way to the routed experts.")
          .between(1, most_model_hidden)
          .by_default("none"),
      key("shared_expert_ffn", model.shared_expert_ffn, "Summed inner width of the experts that every token visits.")
          .between(0, most_model_ffn),
      key("shared_expert_gate", model.shared_expert_gate, "Whether a learned gate scales the shared experts."),
      key("router_bias", model.router_bias, "Whether the router has a bias for each expert."),
      key("dense_layers", model.dense_layers, "Leading layers that have no experts.").between(0, most_model_layers),
      key("experts_every", model.experts_every, "Every this many layers, one has experts.")
          .between(1, most_model_layers),
      key("nodes_per_token", model.nodes_per_token, "The most NVLink domains that one token is routed to; 0 for any.")
          .between(0, most_model_experts),
      key("mtp_layers", model.mtp_layers, "Layers of multi-token prediction, each with a loss of its own.")
          .between(0, 16),
      key("mtp_parts", model.mtp_parts, "The parts of such a layer.").by_default("those of the last layer"),
      key("vision", model.vision, "A vision tower, which turns images into tokens."),
      key("image", model.image, "The input of a model of images."),
      key("blocks", model.blocks, "A model of images as a list of blocks, in place of a transformer's keys."),
  };
}

}  // namespace fabricsim
