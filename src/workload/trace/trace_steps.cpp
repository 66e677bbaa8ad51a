#include "workload/trace/trace_steps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/format.hpp"
#include "graph/topological_order.hpp"

namespace fabricsim {
namespace {

class RankMatcher {
 public:
  explicit RankMatcher(const Trace& trace) : trace_(trace) {}

  TraceSteps run() {
    for (Rank rank = 0; rank < rank_count(); ++rank) {
      add_rank(rank);
    }
    check_collectives();
    match_sends();
    TopologicalOrder sorted = topological_order(static_cast<StepId>(result_.steps.size()),
                                                [&](StepId step) { return std::span(result_.steps[step].after); });
    if (!sorted.cycle.empty()) {
      refuse_deadlock(sorted.cycle);
    }
    result_.order = std::move(sorted.order);
    return std::move(result_);
  }

 private:
  using StepId = std::int32_t;
  using Kind = TraceNode::Kind;

  /// A process group, whose collectives run one after another.
  struct Communicator {
    int team = 0;
    std::vector<StepId> calls;
    std::map<Rank, std::size_t> calls_made;
  };

  /// The messages of one tag from one rank to another.
  struct Channel {
    std::vector<StepId> sends;
    std::vector<StepId> receives;
  };

  [[noreturn]] static void refuse(const std::string& problem) { throw InputError("chakra", problem); }
  static std::string named(const TraceNode& node, Rank rank) {
    return fmt::format("{} of rank {}", described(node), rank);
  }
  std::string named(StepId step) const { return named(*result_.steps[step].node, result_.steps[step].rank); }

  Rank rank_count() const { return static_cast<Rank>(trace_.ranks.size()); }

  int team_of(const std::vector<Rank>& ranks) {
    const auto [known, is_new] = teams_.try_emplace(ranks, static_cast<int>(result_.teams.size()));
    if (is_new) {
      result_.teams.push_back(ranks);
    }
    return known->second;
  }

  void require_rank(Rank wanted, const TraceNode& node, Rank rank) const {
    if (wanted >= rank_count()) {
      refuse(fmt::format("{} needs rank {}, which has no file; the files are those of ranks 0 to {}", named(node, rank),
                         wanted, rank_count() - 1));
    }
  }

  StepId add_step(const TraceNode& node, Rank rank, int team) {
    result_.steps.push_back({&node, rank, team, node.size});
    return static_cast<StepId>(result_.steps.size()) - 1;
  }

  void wait_for_last(StepId step, const std::vector<StepId>& queue) {
    if (!queue.empty()) {
      result_.steps[step].after.push_back(queue.back());
    }
  }

  void add_rank(Rank rank) {
    const int own_team = team_of({rank});
    std::map<std::string, Communicator*> joined;
    std::vector<StepId> steps;
    std::vector<StepId> on_host;
    for (const TraceNode& node : trace_.ranks[rank].nodes) {
      if (node.kind == Kind::collective) {
        Communicator*& communicator = joined[node.group];
        communicator = communicator != nullptr ? communicator : &communicator_of(node, rank);
        steps.push_back(join_collective(*communicator, node, rank));
      } else if (node.kind == Kind::send || node.kind == Kind::receive) {
        steps.push_back(add_message(node, rank, own_team));
      } else {
        steps.push_back(add_step(node, rank, own_team));
      }
      if (node.kind == Kind::host) {
        wait_for_last(steps.back(), on_host);
        on_host = {steps.back()};
      }
      for (const std::int32_t earlier : node.after) {
        result_.steps[steps.back()].after.push_back(steps[earlier]);
      }
    }
  }

  Communicator& communicator_of(const TraceNode& node, Rank rank) {
    const ProcessGroups& groups = trace_.groups.contains(node.group) ? trace_.groups : trace_.ranks[rank].groups;
    const auto defined = groups.find(node.group);
    if (defined == groups.end() && !node.group.empty()) {
      refuse(fmt::format(
          "{} is in the process group {}, whose members no metadata node lists; give their JSON file as chakra_groups",
          named(node, rank), in_quotes(node.group)));
    }
    std::vector<Rank> members = defined == groups.end() ? std::vector<Rank>{} : defined->second;
    if (members.empty()) {
      members.resize(rank_count());
      std::iota(members.begin(), members.end(), 0);
    }
    require_rank(std::ranges::max(members), node, rank);
    if (std::ranges::count(members, rank) == 0) {
      refuse(fmt::format("{} is in the process group {}, which does not hold that rank; check the group's members",
                         named(node, rank), in_quotes(node.group)));
    }
    const int team = team_of(members);
    return communicators_.try_emplace({node.group, team}, Communicator{team}).first->second;
  }

  StepId join_collective(Communicator& communicator, const TraceNode& node, Rank rank) {
    const std::size_t call = communicator.calls_made[rank]++;
    if (call == communicator.calls.size()) {
      const StepId step = add_step(node, rank, communicator.team);
      wait_for_last(step, communicator.calls);
      communicator.calls.push_back(step);
    }
    TraceStep& step = result_.steps[communicator.calls[call]];
    if (step.node->collective != node.collective) {
      refuse(fmt::format(
          "the ranks of a group must call the same collectives in the same order, but call {} is {} in {} and {} in {}",
          call + 1, name_of(step.node->collective), named(*step.node, step.rank), name_of(node.collective),
          named(node, rank)));
    }
    step.size = std::max(step.size, node.size);
    return communicator.calls[call];
  }

  StepId add_message(const TraceNode& node, Rank rank, int own_team) {
    require_rank(node.peer, node, rank);
    if (node.kind == Kind::receive) {
      return channels_[{node.peer, rank, node.tag}].receives.emplace_back(add_step(node, rank, own_team));
    }
    const StepId step = add_step(node, rank, node.peer == rank ? own_team : team_of({rank, node.peer}));
    std::vector<StepId>& sends = channels_[{rank, node.peer, node.tag}].sends;
    wait_for_last(step, sends);
    return sends.emplace_back(step);
  }

  void check_collectives() {
    for (auto& [name, communicator] : communicators_) {
      for (const Rank rank : result_.teams[communicator.team]) {
        if (const std::size_t made = communicator.calls_made[rank]; made < communicator.calls.size()) {
          refuse(fmt::format(
              "the collective {} is unmatched: rank {} makes only {} of the group's {}; check that the files are of "
              "one run",
              named(communicator.calls[made]), rank, made, counted(std::ssize(communicator.calls), "call")));
        }
      }
    }
  }

  void match_sends() {
    for (const auto& [ends, channel] : channels_) {
      const std::size_t matched = std::min(channel.sends.size(), channel.receives.size());
      if (channel.sends.size() != channel.receives.size()) {
        const bool lacks_receive = matched < channel.sends.size();
        const auto [from, to, tag] = ends;
        refuse(fmt::format(
            "{} is unmatched: rank {} has no {} for it with the tag {}; check that the files are of one run",
            named((lacks_receive ? channel.sends : channel.receives)[matched]), lacks_receive ? to : from,
            lacks_receive ? "receive" : "send", tag));
      }
      for (std::size_t message = 0; message < matched; ++message) {
        result_.steps[channel.receives[message]].after.push_back(channel.sends[message]);
      }
    }
  }

  [[noreturn]] void refuse_deadlock(const std::vector<StepId>& cycle) const {
    constexpr std::size_t most_named = 6;
    std::vector<std::string> names;
    for (const StepId step : cycle) {
      const Kind kind = result_.steps[step].node->kind;
      if (names.size() < most_named && (kind == Kind::collective || kind == Kind::send || kind == Kind::receive)) {
        names.push_back(named(step));
      }
    }
    refuse(fmt::format("the ranks wait for each other in a cycle, through {}; have them communicate in the same order",
                       join(names, ", ")));
  }

  const Trace& trace_;
  TraceSteps result_;
  std::map<std::vector<Rank>, int> teams_;
  std::map<std::pair<std::string, int>, Communicator> communicators_;
  std::map<std::tuple<Rank, Rank, std::int64_t>, Channel> channels_;
};

}  // namespace

TraceSteps match_ranks(const Trace& trace) { return RankMatcher(trace).run(); }

}  // namespace fabricsim
