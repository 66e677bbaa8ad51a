#pragma once

#include "workload/msccl/step_order.hpp"

namespace fabricsim::msccl {

/// Where each of a GPU's chunks lies. In place, the input and the output share their memory.
struct Memory {
  const Program& program;
  bool in_place = false;

  int size(Rank gpu) const { return 2 * program.chunks + program.scratch_chunks[gpu]; }
  int place(Rank gpu, Chunks chunks) const;
};

/// Throws an InputError if two steps of a GPU touch one chunk, one of them writes it, and nothing orders the two.
/// Without such a race, every order in which the steps can run gives the same result.
void check_races(const Memory& memory, const StepOrder& order);

/// Runs the program on symbols, and throws an InputError unless every output holds what the operation promises.
void check_result(const Memory& memory, const StepOrder& order);

/// Throws an InputError, with the line of a step where one is to blame, unless the program always ends with the right
/// result: in place, out of place or both, as it claims.
void check_program(const Program& program);

}  // namespace fabricsim::msccl
