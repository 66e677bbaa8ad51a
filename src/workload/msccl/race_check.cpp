// Vector clocks, one GPU at a time: for each step of the program, how far each of that GPU's blocks is known to have
// come when it ends. What a step knows also travels with messages, through other GPUs.
#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "workload/msccl/program_checks.hpp"

namespace fabricsim::msccl {
namespace {

class RaceFinder {
 public:
  RaceFinder(const Memory& memory, Rank gpu, int blocks)
      : memory_(memory),
        program_(memory.program),
        gpu_(gpu),
        blocks_(blocks),
        clocks_(program_.steps.size() * blocks_),
        uses_(memory.size(gpu)) {}

  void run(int index, std::span<const int> after) {
    const std::span<std::uint16_t> clock = clock_of(index);
    for (const int earlier : after) {
      std::ranges::transform(clock, clock_of(earlier), clock.begin(), [](auto a, auto b) { return std::max(a, b); });
    }
    const Step& step = program_.steps[index];
    const Block& block = program_.blocks[step.block];
    if (block.gpu != gpu_) {
      return;
    }
    clock[block.id] = static_cast<std::uint16_t>(index - block.first_step + 1);
    for (int chunk = 0; chunk < step.count; ++chunk) {
      if (step.action.reads_source) {
        touch(index, {step.source.buffer, step.source.first + chunk}, false);
      }
      if (step.action.writes) {
        touch(index, {step.target.buffer, step.target.first + chunk}, true);
      }
    }
  }

 private:
  struct Uses {
    std::optional<int> writer;
    std::vector<int> readers;  ///< since then
  };

  std::span<std::uint16_t> clock_of(int step) { return std::span(clocks_).subspan(step * blocks_, blocks_); }

  void touch(int step, Chunks chunk, bool writes) {
    Uses& uses = uses_[memory_.place(gpu_, chunk)];
    const auto require_after = [&](int other, std::string_view use) {
      const Block& block = program_.blocks[program_.steps[other].block];
      if (clock_of(step)[block.id] <= other - block.first_step) {
        refuse_step(program_, step,
                    fmt::format("{} {} chunk {}, which {} (line {}) {}{}, and neither waits for the other; the result "
                                "depends on their timing, so order them with depid and deps",
                                writes ? "writes" : "reads", name_of(chunk.buffer), chunk.first,
                                step_name(program_, other), program_.steps[other].line, use,
                                memory_.in_place && program_.out_of_place ? " when run in place" : ""));
      }
    };
    if (uses.writer) {
      require_after(*uses.writer, "writes");
    }
    if (!writes) {
      uses.readers.push_back(step);
      return;
    }
    for (const int reader : uses.readers) {
      require_after(reader, "reads");
    }
    uses = {step};
  }

  const Memory& memory_;
  const Program& program_;
  Rank gpu_;
  std::size_t blocks_;
  std::vector<std::uint16_t> clocks_;
  std::vector<Uses> uses_;
};

}  // namespace

void check_races(const Memory& memory, const StepOrder& order) {
  for (Rank gpu = 0; gpu < memory.program.gpus; ++gpu) {
    const auto blocks = static_cast<int>(std::ranges::count(memory.program.blocks, gpu, &Block::gpu));
    if (blocks < 2) {
      continue;
    }
    RaceFinder finder(memory, gpu, blocks);
    for (const int step : order.steps()) {
      finder.run(step, order.after(step));
    }
  }
}

}  // namespace fabricsim::msccl
