#pragma once

#include <compare>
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
  bool kv_cache = false;  ///< also stores the new keys and values in a cache, as a server does

  auto operator<=>(const Attention&) const = default;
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
                            Axpy, Scan, MeanFilter>;

/// Reads `gemm:m=4096,n=4096,k=4096,precision=bf16` and its like.
Kernel parse_kernel(std::string_view spec);

}  // namespace fabricsim
