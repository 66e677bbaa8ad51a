#pragma once

#include <optional>
#include <string>
#include <vector>

#include "collective/collective.hpp"
#include "fabric/link.hpp"

// A collective algorithm as MSCCL spells it out: thread blocks that each run a list of steps on chunks of buffers.
namespace fabricsim::msccl {

enum class Buffer { input, output, scratch };
constexpr auto names_of(Buffer /*tag*/) { return std::array{"input", "output", "scratch"}; }

/// What a step does, in this order. Whatever it receives and reads is added up, and the sum is written and sent.
struct Action {
  bool receives = false;
  bool reads_source = false;
  bool reads_target = false;
  bool writes = false;
  bool sends = false;
};

struct Chunks {
  Buffer buffer = Buffer::input;
  int first = 0;
};

struct Step {
  int block = 0;  ///< in Program::blocks
  Action action;
  Chunks source;
  Chunks target;
  int count = 0;               ///< of chunks
  std::optional<int> awaited;  ///< in Program::steps: one of another block of the same GPU
  int line = 0;
};

struct Block {
  Rank gpu = 0;
  int id = 0;  ///< within its GPU
  std::optional<Rank> sends_to;
  std::optional<Rank> receives_from;
  int channel = 0;
  int first_step = 0;
};

struct Program {
  std::string file;
  std::string name;
  Operation operation = Operation::all_reduce;
  Protocol protocol = Protocol::simple;
  int gpus = 0;
  int chunks = 0;  ///< in the whole buffer, as nccl-tests counts it
  bool in_place = false;
  bool out_of_place = false;
  Bytes least_size;  ///< the sizes that its author meant it for
  std::optional<Bytes> most_size;
  std::vector<int> scratch_chunks;  ///< of each GPU
  std::vector<Block> blocks;        ///< GPU by GPU
  std::vector<Step> steps;          ///< block by block

  Rank gpu_of(int step) const { return blocks[steps[step].block].gpu; }
  int chunks_in(Buffer buffer, Rank gpu) const {
    if (buffer == Buffer::scratch) {
      return scratch_chunks[gpu];
    }
    const Operation of_a_share = buffer == Buffer::input ? Operation::all_gather : Operation::reduce_scatter;
    return operation == of_a_share ? chunks / gpus : chunks;
  }
};

}  // namespace fabricsim::msccl
