#pragma once

#include <compare>
#include <optional>
#include <vector>

#include "core/enum_names.hpp"
#include "core/quantity.hpp"
#include "gpu/precision.hpp"

namespace fabricsim {

enum class Recompute { none, selective, full };
constexpr auto names_of(Recompute /*tag*/) { return std::array{"none", "selective", "full"}; }

/// Parts of a layer that can run again on their own.
enum class Module { norm, activation, latent, mlp, experts };
constexpr auto names_of(Module /*tag*/) { return std::array{"norm", "activation", "latent", "mlp", "experts"}; }

/// A set of them. One that holds another is the greater.
class Modules {
 public:
  Modules() = default;
  explicit Modules(const std::vector<Module>& modules) {
    for (const Module module : modules) {
      bits_ |= bit_of(module);
    }
  }

  bool has(Module module) const { return (bits_ & bit_of(module)) != 0; }
  bool holds(Modules other) const { return (bits_ & other.bits_) == other.bits_; }
  std::vector<Module> list() const {
    std::vector<Module> modules;
    for (unsigned index = 0; bits_ >> index != 0; ++index) {
      if (has(static_cast<Module>(index))) {
        modules.push_back(static_cast<Module>(index));
      }
    }
    return modules;
  }
  auto operator<=>(const Modules&) const = default;

 private:
  static unsigned bit_of(Module module) { return 1U << static_cast<unsigned>(module); }

  unsigned bits_ = 0;
};

/// What shares one scale in fp8: a tensor, a row, a tile of 128, or 32 elements in the tensor cores' own format.
enum class Scaling { tensor, row, block, mx };
constexpr auto names_of(Scaling /*tag*/) { return std::array{"tensor", "row", "block", "mx"}; }

enum class ContextExchange { ring, all_to_all };
constexpr auto names_of(ContextExchange /*tag*/) { return std::array{"ring", "all-to-all"}; }

/// What hides tensor-parallel traffic: nothing, the backward pass's other GEMM, or also the GEMM that it feeds.
enum class TensorOverlap { none, backward, full };
constexpr auto names_of(TensorOverlap /*tag*/) { return std::array{"none", "backward", "full"}; }

enum class LoraTargets { attention, all };
constexpr auto names_of(LoraTargets /*tag*/) { return std::array{"attention", "all"}; }

/// Low-rank adapters beside frozen weights.
struct Lora {
  Count rank = 16;
  LoraTargets targets = LoraTargets::all;
  std::optional<int> frozen_bits;  ///< QLoRA
};

struct FrameworkKernels {
  double pointwise_passes = 1;
  double image_passes = 1;
  double compiled_passes = 1;
  double cast_passes = 1;
  double routing_passes = 1;
  double optimizer_passes = 1;
  double attention_time = 1;
  bool portable_attention = false;
  double portable_attention_time = 1;
  double unfused_attention_time = 1;

  bool recomputes_by_turns = false;
  bool fused_loss = false;
  bool fuses_with_liger = false;
  bool fused_gradient_accumulation = false;
  bool delayed_scaling = true;
};

/// How a server holds a kind of matrix.
struct StoredWeights {
  Precision matmul = Precision::bf16;
  Bytes size{2};  ///< of one weight, with its share of the scales
};

/// What only a server's layers need to know.
struct ServedRecipe {
  std::optional<Bytes> weight_size;  ///< where the layers' matrices are not stored in the precision of their GEMMs
  StoredWeights experts;
  int attention_ranks = 1;  ///< that share the experts
  int pooled_batches = 1;   ///< like this one, whose tokens reach the experts together
  double skew = 0;
  double imbalance = 0;
  double foreign_passes = 0;
};

/// How the software runs a model's layers: all that they need to know of a job and its framework, with every choice
/// made. A field that has a key of the same name means what that key says.
struct Recipe {
  Precision matmul = Precision::bf16;  ///< of the layers' GEMMs
  Precision wide = Precision::bf16;    ///< of everything else
  bool flash_attention = true;
  std::optional<Precision> narrow_attention;  ///< of its two products, where that is not `wide`
  Scaling scaling = Scaling::tensor;
  bool compiled = false;
  FrameworkKernels kernels;

  TensorOverlap tensor_overlap = TensorOverlap::none;
  double tensor_share = 1;
  ContextExchange context_exchange = ContextExchange::ring;
  bool overlaps_experts = false;  ///< another micro-batch hides the experts' all-to-alls
  double expert_share = 1;
  bool deduplicate_dispatch = false;
  bool narrow_dispatch = false;
  bool shard_logits = true;
  double expert_imbalance = 1;

  ServedRecipe served;

  /// False in serving: there is no backward pass and no loss, and attention fills a cache. The rest is for training.
  bool trains = true;
  std::optional<Lora> lora;
  int frozen_layers = 0;
  bool dropout = false;
  Recompute recompute = Recompute::none;
  std::optional<int> recompute_layers;
  Modules recompute_modules;
  double offloaded_share = 0;   ///< of what is kept
  bool casts_weights = false;   ///< they arrive wide before every pass, as under ZeRO 3
  bool orthogonalises = false;  ///< Muon
  int loss_chunks = 1;
  bool loss_in_place = true;
  Bytes gradient_size{2};
  bool splits_backward = false;  ///< weight gradients run apart from the backward pass
  double kept_activations = 1;
  bool narrow_activation_inputs = false;

  bool narrow() const { return matmul != wide; }
  /// Of a frozen matrix's weight, which needs no wide copy. QLoRA's scales add 0.127 bits (Dettmers et al. 2023).
  Bytes frozen_size() const {
    return lora && lora->frozen_bits ? Bytes((*lora->frozen_bits + 0.127) / 8) : element_size(matmul);
  }
};

}  // namespace fabricsim
