// Each input chunk is a symbol, and a chunk's content is a sum of symbols. A symbol is a 64-bit hash, so two different
// sums are taken for the same about once in 10^19.
#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <map>

#include "collective/placement/subset.hpp"
#include "core/format.hpp"
#include "workload/msccl/program_checks.hpp"

namespace fabricsim::msccl {
namespace {

struct Sum {
  std::uint64_t hash = 0;
  int terms = 0;  ///< 0 for a chunk that nothing has written

  Sum& operator+=(const Sum& other) {
    constexpr int most_counted = 1 << 24;  // a chunk that is added to itself doubles with each step
    hash += other.hash;
    terms = std::min(terms + other.terms, most_counted);
    return *this;
  }
  bool operator==(const Sum&) const = default;
};

Sum input_symbol(Rank gpu, int chunk) { return {hash_with(hash_with(0, gpu), chunk), 1}; }

/// What an output chunk must hold: one input chunk of one GPU, or the sum of all GPUs'.
struct Promise {
  std::optional<Rank> gpu;
  int chunk = 0;
};

Promise promise_of(const Program& program, Rank gpu, int chunk) {
  const int share = std::max(program.chunks / program.gpus, 1);
  switch (program.operation) {
    case Operation::all_gather:
      return {chunk / share, chunk % share};
    case Operation::all_to_all:
      return {chunk / share, gpu * share + chunk % share};
    case Operation::reduce_scatter:
      return {std::nullopt, gpu * share + chunk};
    case Operation::broadcast:
      return {0, chunk};
    default:
      return {std::nullopt, chunk};
  }
}

class SymbolicRun {
 public:
  explicit SymbolicRun(const Memory& memory) : memory_(memory), program_(memory.program), totals_(program_.chunks) {
    for (Rank gpu = 0; gpu < program_.gpus; ++gpu) {
      contents_.emplace_back(memory.size(gpu));
      for (int chunk = 0; chunk < program_.chunks_in(Buffer::input, gpu); ++chunk) {
        at(gpu, {Buffer::input, chunk}).sum = input_symbol(gpu, chunk);
        totals_[chunk] += input_symbol(gpu, chunk);
      }
    }
  }

  void run(int index, int sender) {
    const Step& step = program_.steps[index];
    std::vector<Sum> sums = step.action.receives ? messages_.extract(sender).mapped() : std::vector<Sum>(step.count);
    for (int chunk = 0; chunk < step.count; ++chunk) {
      const Chunks target{step.target.buffer, step.target.first + chunk};
      if (step.action.reads_source) {
        sums[chunk] += read(index, {step.source.buffer, step.source.first + chunk});
      }
      if (step.action.reads_target) {
        sums[chunk] += read(index, target);
      }
      if (step.action.writes) {
        at(program_.gpu_of(index), target) = {sums[chunk], step.line};
      }
    }
    if (step.action.sends) {
      messages_[index] = std::move(sums);
    }
  }

  void check_output(Rank gpu, int chunk) {
    const Promise promise = promise_of(program_, gpu, chunk);
    const Sum expected = promise.gpu ? input_symbol(*promise.gpu, promise.chunk) : totals_[promise.chunk];
    const Content& content = at(gpu, {Buffer::output, chunk});
    if (content.sum == expected) {
      return;
    }
    const std::string held = content.line == 0 ? "no step writes it"
                             : content.sum.terms == expected.terms
                                 ? "this step leaves other chunks there; check the offsets"
                                 : fmt::format("this step leaves {} there", counted(content.sum.terms, "term"));
    throw InputError(
        {program_.file, content.line}, "",
        fmt::format("the result is not that of {} {}: output chunk {} of GPU {} must be input chunk {} {}, "
                    "but {}",
                    name_of(program_.operation), memory_.in_place ? "in place" : "out of place", chunk, gpu,
                    promise.chunk,
                    promise.gpu ? fmt::format("of GPU {}", *promise.gpu)
                                : fmt::format("summed over {}", counted(program_.gpus, "GPU")),
                    held));
  }

 private:
  struct Content {
    Sum sum;
    int line = 0;  ///< of the step that wrote it
  };

  Content& at(Rank gpu, Chunks chunk) { return contents_[gpu][memory_.place(gpu, chunk)]; }

  Sum read(int step, Chunks chunk) {
    const Sum sum = at(program_.gpu_of(step), chunk).sum;
    if (sum.terms == 0) {
      refuse_step(
          program_, step,
          fmt::format("reads {} chunk {} before any step has written it; check its offset and what it waits for",
                      name_of(chunk.buffer), chunk.first));
    }
    return sum;
  }

  const Memory& memory_;
  const Program& program_;
  std::vector<Sum> totals_;                     ///< of each input chunk over the GPUs
  std::vector<std::vector<Content>> contents_;  ///< of each GPU
  std::map<int, std::vector<Sum>> messages_;    ///< in flight, by the step that sent them
};

}  // namespace

int Memory::place(Rank gpu, Chunks chunks) const {
  if (!in_place || chunks.buffer == Buffer::scratch) {
    return static_cast<int>(chunks.buffer) * program.chunks + chunks.first;
  }
  const int own = program.chunks_in(chunks.buffer, gpu);
  return (own < program.chunks ? gpu * own : 0) + chunks.first;
}

void check_result(const Memory& memory, const StepOrder& order) {
  const Program& program = memory.program;
  SymbolicRun run(memory);
  for (const int step : order.steps()) {
    run.run(step, order.sender_of(step));
  }
  for (Rank gpu = 0; gpu < (program.operation == Operation::reduce ? 1 : program.gpus); ++gpu) {
    for (int chunk = 0; chunk < program.chunks_in(Buffer::output, gpu); ++chunk) {
      run.check_output(gpu, chunk);
    }
  }
}

void check_program(const Program& program) {
  const StepOrder order(program);
  for (const bool in_place : {false, true}) {
    if (in_place ? program.in_place : program.out_of_place) {
      check_races({program, in_place}, order);
      check_result({program, in_place}, order);
    }
  }
}

}  // namespace fabricsim::msccl
