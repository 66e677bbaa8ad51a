#pragma once

#include <functional>
#include <initializer_list>

#include "model/block.hpp"

namespace fabricsim::layers {

/// How a matrix is split over a tensor group: not at all, by its outputs, or by its inputs.
enum class Split { none, columns, rows };

/// A matrix product as one GPU sees it.
struct Linear {
  Count tokens = 1;
  Count inputs = 1;
  Count outputs = 1;
  Split split = Split::none;
  Count experts = 0;     ///< routed ones on this GPU, each with `tokens` and a matrix of its own
  bool adapted = false;  ///< has a LoRA adapter
  bool wide = false;     ///< stays out of fp8 and fp4
  bool tied = false;     ///< its matrix belongs to another block
  int pieces = 1;        ///< of the tokens, one after another
};

/// How far the backward pass works in a block.
enum class Learning { none, passes_gradients, trains };

/// Writes a block in forward order. Each step also names what the backward pass does there.
class BlockBuilder {
 public:
  BlockBuilder(const LayerSetup& setup, Learning learning) : setup_(setup), learning_(learning) {}

  const LayerSetup& setup() const { return setup_; }
  bool trains() const { return learning_ == Learning::trains; }

  void forward(const Program& ops);
  void backward(const Program& ops);
  /// Runs before the block's backward pass.
  void recompute(const Program& ops);
  void keep(Bytes size) { block_.kept += size * setup_.recipe.kept_activations; }
  /// Only what the projection after it does not keep.
  void keep_attention_output(Bytes size);
  /// Of one that is kept in any case. Recomputation by turns keeps these too.
  void note_attention_output(Bytes size) { attention_outputs_ += size; }
  void need(Bytes size) { block_.working = std::max(block_.working, size); }
  void hold_logits(Bytes kept, Bytes working);
  void add_weights(Parameters parameters, bool trained, int matrices);

  /// Memory-bound kernels that read and write so much in each direction.
  void pointwise(Bytes forward_traffic, Bytes backward_traffic, double host_calls = 1);
  /// The same for work that has kernels of its own, which move so many times the least.
  void dedicated(double passes, Bytes forward_traffic, Bytes backward_traffic, double host_calls = 1);
  void norm(Count rows, Count width);
  /// A collective whose backward pass is its mirror image.
  void exchange(Peers peers, Operation operation, Bytes size);
  void linear(const Linear& linear);

  /// A memory-bound kernel as the framework runs it.
  Launch pass_over(const Kernel& kernel, double host_calls = 1) const;

  /// A point of the forward pass.
  struct Mark {
    std::size_t forward = 0;
    std::size_t recompute = 0;
    Bytes kept;
    bool regenerated = false;
  };
  Mark mark() const { return {block_.forward.size(), block_.recompute.size(), block_.kept, regenerated_}; }

  // If the recipe lists the module, each of these runs all since the mark again before the backward pass.
  /// The next matrix product then need not keep its input.
  void recompute_output(Module module, const Mark& start);
  /// Nor need `size` of what comes next be kept.
  void recompute_tensors(Module module, const Mark& start, Bytes size);
  /// Nothing but `input` is kept of it.
  void recompute_module(Module module, const Mark& start, Bytes input);

  /// What is kept goes to the host beside the next layer, and returns beside that one's backward pass.
  void offload_kept();
  /// Adds what `write` adds to a block of another setup.
  void add_under(const LayerSetup& other, const std::function<void(BlockBuilder&)>& write);

  /// Keeps only `input` of all that came before, and runs it all again before the backward pass.
  void recompute_all(Bytes input);
  /// Keeps `input` and the outputs of attention and of every other GEMM, and runs the rest again.
  void recompute_by_turns(Bytes input);

  Block finish();

 private:
  Launch product(const Linear& linear, Count m, Count n, Count k) const;
  Program weight_gradient(const Linear& linear);
  Program hidden_exchange(Operation operation, Bytes size) const;
  Program gather_then(Bytes size, const Launch& gemm) const;
  Program then_reduce(const Launch& gemm, Bytes size) const;
  Program column_backward(const Linear& linear, const Launch& input_gradient, Bytes gathered);
  void adapter(const Linear& linear);
  void add_matrix(const Linear& linear);
  void orthogonalise(const Linear& linear);
  bool run_again(Module module, const Mark& start);

  const LayerSetup& setup_;
  Learning learning_;
  Block block_;               ///< its backward program is reversed until `finish`
  bool regenerated_ = false;  ///< the input of the next matrix product
  Bytes rebuilt_;             ///< by recomputed modules, for the time of the backward pass
  Bytes attention_outputs_;
  Bytes product_outputs_;
};

void append(Program& program, const Program& more);

/// Makes one block of two that follow each other.
void extend(Block& block, const Block& next);

}  // namespace fabricsim::layers
