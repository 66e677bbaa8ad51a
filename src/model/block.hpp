#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "collective/collective.hpp"
#include "gpu/kernels/kernel.hpp"
#include "model/layer_setup.hpp"

namespace fabricsim::layers {

/// What a server's kernel grows with: the batch's tokens, the lengths of its sequences, or the tokens that all
/// attention ranks send to the experts. Attention and recurrences always follow the sequences.
enum class Scope { tokens, sequences, routed };

struct Launch {
  Kernel kernel;
  double times = 1;       ///< a fraction is one piece of a kernel that runs in pieces
  double host_calls = 1;  ///< the framework's operations that issue it
  Count experts = 0;      ///< of a grouped GEMM, each of which the host also pays for
  Bytes accumulated;      ///< that its epilogue reads and writes in the gradient buffer
  Scope scope = Scope::tokens;
};

struct Exchange {
  Peers peers = Peers::tensor;
  Operation operation = Operation::all_reduce;
  Bytes size;
  bool background = false;              ///< kernels go on beside it until the next Join
  std::optional<TokenRouting> routing;  ///< of tokens that travel once to each place, however many experts are there
};

/// Waits for the exchanges in the background: those with some peers, or all. A program ends with none left.
struct Join {
  std::optional<Peers> peers;

  bool waits_for(Peers others) const { return peers.value_or(others) == others; }
};

using Op = std::variant<Launch, Exchange, Join>;
using Program = std::vector<Op>;

/// Counts of parameters on one GPU, before ZeRO shards them. Those of experts have data groups of their own.
struct Parameters {
  double dense = 0;
  double expert = 0;

  double total() const { return dense + expert; }
  Parameters& operator+=(const Parameters& other) {
    dense += other.dense;
    expert += other.expert;
    return *this;
  }
};

struct Weights {
  Parameters all;
  Parameters trained;
  Parameters saved_bytes;     ///< by keeping frozen ones in few bits
  Parameters orthogonalised;  ///< trained ones that Muon updates
  int matrices = 0;           ///< trained ones; a bucket of gradients holds at least one

  Weights& operator+=(const Weights& other) {
    all += other.all;
    trained += other.trained;
    saved_bytes += other.saved_bytes;
    orthogonalised += other.orthogonalised;
    matrices += other.matrices;
    return *this;
  }
};

/// What one GPU does and holds for one micro-batch in one layer, in the embedding, or in the loss.
struct Block {
  Program forward;
  Program recompute;
  Program backward;
  Program weight_gradients;  ///< where the schedule runs them apart from the backward pass
  Program update;            ///< once a step, shared among the ranks that shard the optimizer
  Weights weights;
  Bytes kept;       ///< from the forward to the backward pass
  Bytes working;    ///< only while the block runs
  Bytes offloaded;  ///< kept in the host's memory
  Bytes kept_logits;
  Bytes working_logits;
};

/// A model as a sequence of blocks, of which few differ.
struct Network {
  std::vector<Block> kinds;
  std::vector<int> sequence;  ///< indices of `kinds`; of a transformer: the embedding, each layer, the loss

  const Block& at(int position) const { return kinds[sequence[position]]; }
};

}  // namespace fabricsim::layers
