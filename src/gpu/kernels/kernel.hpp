#pragma once

#include <compare>
#include <optional>
#include <string_view>
#include <variant>

#include "core/quantity.hpp"
#include "gpu/precision.hpp"

namespace fabricsim {

/// `batch` products of an m x k and a k x n matrix.
struct Gemm {
  Count m = 1;
  Count n = 1;
  Count k = 1;
  Precision precision = Precision::bf16;
  Count batch = 1;
  bool sparse = false;  ///< 2:4
  Count tile_m = 0;     ///< 0, here and below: whatever is fastest
  Count tile_n = 0;
  Count split_k = 0;
  bool grouped = false;  ///< of experts: `m` is the mean over the batch, whose products differ in it by chance
  std::optional<Bytes> weight_size;  ///< of an element of the k x n matrix, where it is stored packed

  auto operator<=>(const Gemm&) const = default;
};

struct Attention {
  Count batch = 1;
  Count heads = 1;
  Count kv_heads = 1;
  Count head_dim = 128;
  Count value_dim = 0;  ///< 0: as head_dim
  Count sequence = 1;
  Count kv_sequence = 0;  ///< 0: as sequence
  Count window = 0;       ///< keys that a query sees; 0: all
  bool causal = false;
  bool fused = true;  ///< unfused: two batched GEMMs with a softmax between them
  bool backward = false;
  Precision precision = Precision::bf16;
  bool kv_cache = false;             ///< also stores the new keys and values in a cache, as a server does
  Count picked = 0;                  ///< sparse attention: the keys that each token picks for all its heads; 0: none
  bool values_in_keys = false;       ///< a value is a part of its key, as in a latent
  bool softmax = true;               ///< false: the scores only rank the keys, as an indexer's do
  std::optional<Bytes> cached_size;  ///< in decoding, of an element of a cache that is narrower than the math

  auto operator<=>(const Attention&) const = default;
};

/// How a token changes a state: decay and add, as in Mamba-2; or the delta rule, with one decay for a head, as in a
/// gated delta net, or one for each channel, as in Kimi's linear attention.
enum class RecurrenceRule { decay, delta, channel_delta };
constexpr auto names_of(RecurrenceRule /*tag*/) { return std::array{"decay", "delta", "channel-delta"}; }

/// Up to this many tokens go through a recurrence one by one, as in decoding, and more in chunks.
inline constexpr Count longest_stepwise_recurrence = 8;

/// Linear attention, or a state-space layer: each head carries a state of `key_dim` x `value_dim` along the sequence.
struct Recurrence {
  Count batch = 1;
  Count heads = 1;
  Count key_heads = 1;
  Count key_dim = 128;
  Count value_dim = 128;
  Count sequence = 1;
  Count chunk = 64;
  RecurrenceRule rule = RecurrenceRule::delta;
  bool backward = false;
  Precision precision = Precision::bf16;

  auto operator<=>(const Recurrence&) const = default;
};

enum class ConvolutionPass { forward, input_gradient, weight_gradient };
constexpr auto names_of(ConvolutionPass /*tag*/) { return std::array{"forward", "input-gradient", "weight-gradient"}; }

/// A square filter over a padded image; `height` and `width` are the input's.
struct Convolution {
  Count batch = 1;
  Count in_channels = 1;
  Count out_channels = 1;
  Count height = 1;
  Count width = 1;
  Count filter = 3;
  Count stride = 1;
  ConvolutionPass pass = ConvolutionPass::forward;
  Precision precision = Precision::fp32;

  auto operator<=>(const Convolution&) const = default;
};

struct Elementwise {
  Bytes bytes;  ///< read plus written

  auto operator<=>(const Elementwise&) const = default;
};

/// `m` rows of `n` elements.
struct LayerNorm {
  Count m = 1;
  Count n = 1;
  Precision precision = Precision::bf16;
  bool backward = false;
  bool fused = true;  ///< holds a row on the chip and reads it once; a stock kernel reads it again for each step

  auto operator<=>(const LayerNorm&) const = default;
};

/// `m` rows of `n` elements.
struct Softmax {
  Count m = 1;
  Count n = 1;
  Precision precision = Precision::bf16;
  bool backward = false;
  bool fused = true;  ///< holds a row on the chip and reads it once; a stock kernel reads it again for each step

  auto operator<=>(const Softmax&) const = default;
};

/// Gathers `tokens` rows of a table, or adds their gradients to it.
struct Embedding {
  Count tokens = 1;
  Count hidden = 1;
  Precision precision = Precision::bf16;
  bool backward = false;

  auto operator<=>(const Embedding&) const = default;
};

/// One fused update.
struct OptimizerUpdate {
  Count parameters = 1;
  Bytes bytes_per_parameter{30};  ///< read plus written

  auto operator<=>(const OptimizerUpdate&) const = default;
};

/// How a teaching kernel is launched.
struct Parallelism {
  Count threads = 0;  ///< 0: one for each element
  Count loads = 0;    ///< in flight for each thread; 0: those that one element needs

  auto operator<=>(const Parallelism&) const = default;
};

/// y = a x + y
struct Axpy {
  Count n = 1;
  Precision precision = Precision::fp32;
  Parallelism parallelism;

  auto operator<=>(const Axpy&) const = default;
};

/// A prefix sum.
struct Scan {
  Count n = 1;
  Precision precision = Precision::fp32;
  Parallelism parallelism;

  auto operator<=>(const Scan&) const = default;
};

/// Each pixel becomes the mean of the square of `filter` x `filter` pixels around it.
struct MeanFilter {
  Count height = 1;
  Count width = 1;
  Count filter = 3;
  Precision precision = Precision::fp32;
  Parallelism parallelism;

  auto operator<=>(const MeanFilter&) const = default;
};

using Kernel = std::variant<Gemm, Attention, Convolution, Elementwise, LayerNorm, Softmax, Embedding, OptimizerUpdate,
                            Axpy, Scan, MeanFilter, Recurrence>;

/// Reads `gemm:m=4096,n=4096,k=4096,precision=bf16` and its like.
Kernel parse_kernel(std::string_view spec);

}  // namespace fabricsim
