#include "engine/lane_programs.hpp"

namespace fabricsim {

LanePrograms::LanePrograms(const TaskGraph& graph, const Timeline& timeline,
                           const std::vector<std::vector<Transfer>>& transfers) {
  std::size_t stretches = 0;
  std::size_t classes = 0;
  for (const std::vector<Lane>& lanes : timeline.lanes) {
    for (const Lane& lane : lanes) {
      stretches += lane.traffic.phases.size();
      classes += lane.classes.size();
    }
  }
  // The programs point into these, so they must not move.
  stretches_.reserve(stretches);
  classes_.reserve(classes);
  for (WorkId work = 0; work < std::ssize(graph.works()); ++work) {
    first_programs_.push_back(static_cast<int>(programs_.size()));
    const auto& action = graph.works()[work].action;
    for (const Lane& lane : timeline.lanes[work]) {
      Program& program = programs_.emplace_back(Program{std::get_if<Compute>(&action)});
      if (const auto* delay = std::get_if<Delay>(&action)) {
        program.time = delay->time;
        continue;
      }
      classes_.insert(classes_.end(), lane.classes.begin(), lane.classes.end());
      program.classes = std::span(classes_).last(lane.classes.size());
      if (program.compute != nullptr) {
        program.time = program.compute->by_gpu_kind[timeline.classes[lane.classes[0]].gpu_kind];
        continue;
      }
      const Transfer& transfer = transfers[work][&lane - timeline.lanes[work].data()];
      for (std::size_t index = 0; index < transfer.flows.size(); ++index) {
        const Phase& phase = lane.traffic.phases[index];
        const Flow& flow = transfer.flows[index];
        stretches_.push_back({phase.latency, phase.bytes / flow.lone_rate > Seconds() ? phase.bytes : Bytes(), flow});
      }
      program.stretches = std::span(stretches_).last(transfer.flows.size());
      program.sms = lane.traffic.sms;
      program.dram = transfer.dram;
    }
  }
}

}  // namespace fabricsim
