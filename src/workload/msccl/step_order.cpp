#include "workload/msccl/step_order.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "core/format.hpp"
#include "graph/topological_order.hpp"

namespace fabricsim::msccl {
namespace {

/// The steps at the two ends of one channel between two GPUs.
struct Connection {
  std::vector<int> sends;
  std::vector<int> receives;
};

/// A connection buffers eight slots, of which a message of the Simple protocol takes four.
std::size_t messages_in_flight(Protocol protocol) { return protocol == Protocol::simple ? 2 : 8; }

[[noreturn]] void refuse_deadlock(const Program& program, const std::vector<int>& cycle) {
  constexpr std::size_t most_named = 6;
  std::vector<std::string> waits;
  for (std::size_t index = 1; index < std::min(cycle.size(), most_named); ++index) {
    waits.push_back(fmt::format("{} (line {})", step_name(program, cycle[index]), program.steps[cycle[index]].line));
  }
  waits.push_back(cycle.size() > most_named ? fmt::format("{} more, and so itself", cycle.size() - most_named) : "it");
  refuse_step(program, cycle.front(),
              fmt::format("is in a deadlock: it waits for {}. Reorder these steps; a send also waits while {} of its "
                          "block are not yet received",
                          join(waits, ", which waits for "), messages_in_flight(program.protocol)));
}

}  // namespace

std::string step_name(const Program& program, int step) {
  const Block& block = program.blocks[program.steps[step].block];
  return fmt::format("step {} of block {} on GPU {}", step - block.first_step, block.id, block.gpu);
}

void refuse_step(const Program& program, int step, const std::string& problem) {
  throw InputError({program.file, program.steps[step].line}, "", step_name(program, step) + " " + problem);
}

StepOrder::StepOrder(const Program& program) : waits_(program.steps.size()), senders_(program.steps.size(), -1) {
  const auto count = static_cast<int>(program.steps.size());
  for (int index = 0; index < count; ++index) {
    const Step& step = program.steps[index];
    if (index > program.blocks[step.block].first_step) {
      wait(index, index - 1);
    }
    if (step.awaited) {
      wait(index, *step.awaited);
    }
  }
  match_messages(program);
  TopologicalOrder sorted = topological_order(count, [&](int step) { return after(step); });
  if (!sorted.cycle.empty()) {
    refuse_deadlock(program, sorted.cycle);
  }
  order_ = std::move(sorted.order);
}

void StepOrder::match_messages(const Program& program) {
  std::map<std::tuple<Rank, Rank, int>, Connection> connections;
  for (int index = 0; index < std::ssize(program.steps); ++index) {
    const Step& step = program.steps[index];
    const Block& block = program.blocks[step.block];
    if (step.action.sends) {
      connections[{block.gpu, *block.sends_to, block.channel}].sends.push_back(index);
    }
    if (step.action.receives) {
      connections[{*block.receives_from, block.gpu, block.channel}].receives.push_back(index);
    }
  }
  const std::size_t window = messages_in_flight(program.protocol);
  for (const auto& [ends, connection] : connections) {
    const auto& [sends, receives] = connection;
    const std::size_t matched = std::min(sends.size(), receives.size());
    if (sends.size() != receives.size()) {
      refuse_step(program, (sends.size() > matched ? sends : receives)[matched],
                  fmt::format("has no partner, a deadlock: on channel {}, GPU {} sends {} to GPU {}, which receives {}",
                              std::get<2>(ends), std::get<0>(ends), counted(std::ssize(sends), "message"),
                              std::get<1>(ends), receives.size()));
    }
    for (std::size_t message = 0; message < matched; ++message) {
      const Step& sent = program.steps[sends[message]];
      if (const int expected = program.steps[receives[message]].count; expected != sent.count) {
        refuse_step(program, receives[message],
                    fmt::format("receives {}, but its sender on line {} sends {}; give both the same cnt",
                                counted(expected, "chunk"), sent.line, sent.count));
      }
      senders_[receives[message]] = sends[message];
      wait(receives[message], sends[message]);
      if (message >= window) {
        wait(sends[message], receives[message - window]);
      }
    }
  }
}

}  // namespace fabricsim::msccl
