# Families without a gate in their feed-forward network.

gpt2:
  like: .transformer
  defaults: {num_hidden_layers: 12, hidden_size: 768, num_attention_heads: 12, vocab_size: 50257,
             tie_word_embeddings: true, attn_pdrop: 0.1, n_positions: 1024}
  keys:
    positions: $n_positions
    dropout: $attn_pdrop > 0

gpt_neox:
  like: .transformer
  defaults: {num_hidden_layers: 44, hidden_size: 6144, num_attention_heads: 64, vocab_size: 50432,
             intermediate_size: 24576}
  keys: {rotary: true}

nemotron:
  like: gpt_neox
  defaults: {num_hidden_layers: 32, num_attention_heads: 48, vocab_size: 256000}
  keys: {biases: none}

starcoder2:
  like: [.transformer, .window]
  defaults: {num_hidden_layers: 30, hidden_size: 3072, num_attention_heads: 24, vocab_size: 49152,
             num_key_value_heads: 2, intermediate_size: 12288, tie_word_embeddings: true}
  keys: {rotary: true}

opt:
  like: .transformer
  defaults: {hidden_size: 768, num_hidden_layers: 12, num_attention_heads: 12, vocab_size: 50272,
             intermediate_size: 3072, tie_word_embeddings: true, max_position_embeddings: 2048}
  refuse:
    word_embed_proj_dim:
      when: $word_embed_proj_dim != $hidden_size
      because: embeddings narrower than the layers cannot be modelled; describe the model by its keys
  keys:
    positions: $max_position_embeddings + 2  # its positions start at 2

bert:
  like: .transformer
  defaults: {num_hidden_layers: 12, hidden_size: 768, num_attention_heads: 12, vocab_size: 30522,
             intermediate_size: 3072, tie_word_embeddings: true, attention_probs_dropout_prob: 0.1,
             max_position_embeddings: 512, type_vocab_size: 2}
  keys:
    encoder: true
    positions: $max_position_embeddings
    token_types: $type_vocab_size
    dropout: $attention_probs_dropout_prob > 0

roberta:
  like: bert
  defaults: {vocab_size: 50265}

xlm-roberta:
  like: bert
