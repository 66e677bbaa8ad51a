#pragma once

#include <optional>

#include "core/enum_names.hpp"
#include "core/quantity.hpp"
#include "gpu/precision.hpp"

namespace fabricsim {

enum class Recompute { none, selective, full };
constexpr auto names_of(Recompute /*tag*/) { return std::array{"none", "selective", "full"}; }

/// What hides tensor-parallel traffic: nothing, the backward pass's other GEMM, or also the GEMM that it feeds.
enum class TensorOverlap { none, backward, full };
constexpr auto names_of(TensorOverlap /*tag*/) { return std::array{"none", "backward", "full"}; }

enum class LoraTargets { attention, all };
constexpr auto names_of(LoraTargets /*tag*/) { return std::array{"attention", "all"}; }

/// Low-rank adapters beside frozen weights.
struct Lora {
  Count rank = 16;
  LoraTargets targets = LoraTargets::all;
};

struct FrameworkKernels {
  double pointwise_passes = 1;
  double image_passes = 1;
  double attention_time = 1;
  bool portable_attention = false;
  double portable_attention_time = 1;

  bool recomputes_by_turns = false;
  bool fused_loss = false;
  bool fused_gradient_accumulation = false;
};

/// How the software runs a model's layers: all that they need to know of a job and its framework, with every choice
/// made. A field that has a key of the same name means what that key says.
struct Recipe {
  Precision matmul = Precision::bf16;  ///< of the layers' GEMMs
  Precision wide = Precision::bf16;    ///< of everything else
  bool flash_attention = true;
  FrameworkKernels kernels;

  TensorOverlap tensor_overlap = TensorOverlap::none;
  bool overlaps_experts = false;  ///< another micro-batch hides the experts' all-to-alls
  bool deduplicate_dispatch = false;
  bool shard_logits = true;
  double expert_imbalance = 1;

  /// False in serving: there is no backward pass and no loss, and attention fills a cache. The rest is for training.
  bool trains = true;
  std::optional<Lora> lora;
  int frozen_layers = 0;
  bool dropout = false;
  Recompute recompute = Recompute::none;
  int loss_chunks = 1;
  Bytes gradient_size{2};
  bool splits_backward = false;  ///< weight gradients run apart from the backward pass
  double kept_activations = 1;

  bool narrow() const { return matmul != wide; }
};

}  // namespace fabricsim
