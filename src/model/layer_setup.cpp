#include "model/layer_setup.hpp"

namespace fabricsim::layers {
namespace {

/// Megatron pads each rank's vocabulary to this, which suits every GEMM tile.
constexpr Count vocab_multiple = 128;

}  // namespace

int Sharding::size_of(Peers peers) const {
  switch (peers) {
    case Peers::tensor:
      return tensor;
    case Peers::context:
      return context;
    case Peers::expert:
      return expert;
    case Peers::expert_tensor:
      return expert_tensor;
    default:
      return 1;
  }
}

Count BatchShape::sequences() const {
  Count total = 0;
  for (const Sequences& group : groups) {
    total += group.count;
  }
  return total;
}

Count LayerSetup::tokens() const {
  Count total = 0;
  for (const Sequences& group : batch.groups) {
    total += tokens(group);
  }
  return total;
}

Count LayerSetup::vocab_rows() const {
  return round_up(model.vocab, vocab_multiple * sharding.tensor) / sharding.tensor;
}

}  // namespace fabricsim::layers
