#include "workload/training/schedule/stage_works.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace fabricsim::trainer {
namespace {

struct PeersLabel {
  const char* name;
  Part part;
};

/// In the order of `Peers`.
constexpr std::array peers_labels{PeersLabel{"tensor", Part::tensor_communication},
                                  PeersLabel{"context", Part::context_communication},
                                  PeersLabel{"expert", Part::expert_communication},
                                  PeersLabel{"expert tensor", Part::tensor_communication},
                                  PeersLabel{"data", Part::data_communication},
                                  PeersLabel{"data", Part::data_communication},
                                  PeersLabel{"expert data", Part::data_communication},
                                  PeersLabel{"expert data", Part::data_communication},
                                  PeersLabel{"offload", Part::offload},
                                  PeersLabel{"sync", Part::data_communication}};

const PeersLabel& label_of(Peers peers) { return peers_labels[static_cast<std::size_t>(peers)]; }

/// On the fastest kind of GPU in use; a kind that is not has no time.
Seconds least_time(const KernelRun& run) {
  Seconds least;
  for (const Seconds time : run.by_gpu_kind) {
    if (time > Seconds(0) && (least == Seconds(0) || time < least)) {
      least = time;
    }
  }
  return least;
}

}  // namespace

TaskId advance(TaskGraph& graph, WorkId work, Frontier& frontier) {
  const TaskId task = graph.add_task(work, frontier);
  frontier.assign(1, task);
  return task;
}

void run_script(TaskGraph& graph, const Script& script, Frontier& frontier) {
  const TaskId issued = script.issue ? graph.add_task(*script.issue, frontier) : no_task;
  std::array<TaskId, layers::kinds_of_peers> streams{};
  streams.fill(no_task);
  for (const Script::Line& line : script.lines) {
    if (line.role == Script::Role::in_line) {
      advance(graph, line.work, frontier);
    } else if (!line.stream) {
      std::copy_if(streams.begin(), streams.end(), std::back_inserter(frontier),
                   [](TaskId last) { return last != no_task; });
      streams.fill(no_task);
    } else {
      TaskId& last = streams[static_cast<std::size_t>(*line.stream)];
      frontier.push_back(std::exchange(last, no_task));
      if (line.role == Script::Role::background) {
        last = graph.add_task(line.work, frontier);
        frontier.pop_back();
      }
    }
  }
  if (issued != no_task) {
    frontier.push_back(issued);
  }
}

StageWorks::StageWorks(TaskGraph& graph, const Setup& setup, int stage) : graph_(graph), setup_(setup), stage_(stage) {
  Team team{.name = fmt::format("stage {}", stage)};
  for (int place = 0; place < setup.layout.stage_gpus(); ++place) {
    team.ranks.push_back(rank(stage, place));
  }
  team_ = graph.add_team(std::move(team));
}

TeamId StageWorks::team_of(Peers peers) {
  if (peers == Peers::host) {
    return team_;
  }
  const auto [found, is_new] = peer_teams_.try_emplace(peers);
  if (is_new) {
    const Grouping grouping = setup_.grouping(peers);
    Team team{.name = fmt::format("stage {} {} groups", stage_, label_of(peers).name), .group_size = grouping.size};
    team.ranks.reserve(setup_.layout.stage_gpus());
    for (int first = 0; first < setup_.layout.stage_gpus(); ++first) {
      if (grouping.first_of(first) == first) {
        for (int member = 0; member < grouping.size; ++member) {
          team.ranks.push_back(rank(stage_, first + member * grouping.stride));
        }
      }
    }
    found->second = graph_.add_team(std::move(team));
  }
  return found->second;
}

WorkId StageWorks::work(Work wanted, std::vector<Seconds> times) {
  const auto* collective = std::get_if<Collective>(&wanted.action);
  const auto [found, is_new] = works_.try_emplace(
      {wanted.team, wanted.name, std::move(times), collective != nullptr ? *collective : Collective{}});
  if (is_new) {
    found->second = graph_.add_work(std::move(wanted));
  }
  return found->second;
}

WorkId StageWorks::compute(const KernelRun& run) {
  const Seconds total = std::accumulate(run.by_gpu_kind.begin(), run.by_gpu_kind.end(), Seconds(0));
  return work({std::string(name_of(run.part)), team_, run.part, Compute{run.by_gpu_kind, run.memory_bound / total}},
              run.by_gpu_kind);
}

WorkId StageWorks::delay(const std::string& name, Part part, Seconds time) {
  return work({name, team_, part, Delay{time}}, {time});
}

WorkId StageWorks::exchange(const Exchange& exchange) {
  const PeersLabel& label = label_of(exchange.peers);
  return work({fmt::format("{} {}", label.name, name_of(exchange.operation)), team_of(exchange.peers), label.part,
               collective_of(setup_, exchange)});
}

WorkId StageWorks::with_stage(int other, const std::string& name, Part part, Operation operation, Bytes size) {
  const auto [found, is_new] = pair_teams_.try_emplace(other);
  if (is_new) {
    Team team{.name = fmt::format("stage {} to stage {}", stage_, other), .group_size = 2};
    for (int place = 0; place < setup_.layout.stage_gpus(); ++place) {
      team.ranks.push_back(rank(stage_, place));
      team.ranks.push_back(rank(other, place));
    }
    found->second = graph_.add_team(std::move(team));
  }
  return work({name, found->second, part, Collective{operation, size}});
}

Script StageWorks::script(const Routine& routine) {
  Script script;
  Seconds busy = routine.waits;
  if (routine.waits > Seconds(0)) {
    script.lines.push_back({Script::Role::in_line, delay("waits around collectives", Part::host, routine.waits)});
  }
  for (const Routine::Step& step : routine.steps) {
    if (const auto* run = std::get_if<KernelRun>(&step)) {
      script.lines.push_back({Script::Role::in_line, compute(*run)});
      busy += least_time(*run);
    } else if (const auto* traffic = std::get_if<Exchange>(&step)) {
      script.lines.push_back(
          {traffic->background ? Script::Role::background : Script::Role::in_line, exchange(*traffic), traffic->peers});
    } else {
      script.lines.push_back({.role = Script::Role::join, .stream = std::get<Join>(step).peers});
    }
  }
  if (routine.issue > busy) {
    script.issue = delay("launches", Part::host, routine.issue);
  }
  return script;
}

}  // namespace fabricsim::trainer
