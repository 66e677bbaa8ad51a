#pragma once

#include "workload/hardware.hpp"
#include "workload/training/layout/layout.hpp"

namespace fabricsim::trainer {

/// The ranks of a stage that a collective joins.
enum class Peers { tensor, context, expert, expert_tensor, shard, replica, expert_shard, expert_replica, host };

/// Groups of `size` places, `stride` apart, that tile a stage.
struct Grouping {
  int stride = 1;
  int size = 1;

  /// The first place of the group that holds `place`.
  int first_of(int place) const { return place - place / stride % size * stride; }
};

/// A job with every choice made. It refers to its arguments, which must outlive it.
struct Setup {
  /// Throws for a layout that cannot exist, and for a precision that a GPU lacks.
  Setup(const Hardware& job_hardware, const Model& job_model, const Training& job_training);

  const Hardware& hardware;
  const Model& model;
  const Training& training;
  const Framework& framework;
  Layout layout;
  Precision matmul = Precision::bf16;  ///< of the layers' GEMMs
  Precision wide = Precision::bf16;    ///< of everything else
  Optimizer optimizer = Optimizer::adam;
  bool flash_attention = true;
  bool dropout = false;
  /// The ZeRO stage in effect. A pipeline keeps weights and gradients whole through a step, so its most is 1.
  int zero = 0;

  Grouping grouping(Peers peers) const;
  int size_of(Peers peers) const { return grouping(peers).size; }

  /// Of one micro-batch on one GPU, inside the tensor-parallel part of a layer.
  Count tokens() const { return layout.micro_batch * (layout.sequence / layout.context); }
  /// The same outside it, where norms and residuals are.
  Count residual_tokens() const { return layout.sequence_parallel ? ceil_div(tokens(), layout.tensor) : tokens(); }
  /// One tensor rank's rows of the padded vocabulary.
  Count vocab_rows() const;

  bool narrow() const { return matmul != wide; }
  Bytes activations(Count rows, Count width) const {
    return element_size(wide) * static_cast<double>(rows) * static_cast<double>(width);
  }
  Bytes gradient_size() const;
  /// For each trained parameter: the moments, and in mixed precision the fp32 weight.
  Bytes optimizer_state_size() const;
  bool splits_backward() const { return layout.schedule == Schedule::zero_bubble; }
  /// Whether a stage stops until its send has ended.
  bool blocking_sends() const;
  bool scatters_sends() const;
  /// How long the GPUs idle in each step for the hosts' own work.
  Seconds bookkeeping() const;
};

/// The job's description with every default filled in.
Training filled_training(const Setup& setup);

}  // namespace fabricsim::trainer
