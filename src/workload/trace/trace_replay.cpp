#include "workload/trace/trace_replay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/format.hpp"
#include "gpu/kernels/estimate.hpp"
#include "workload/trace/trace_steps.hpp"

namespace fabricsim {
namespace {

/// Chakra gives what one rank puts in, and nccl-tests the whole buffer. A gather or scatter is bound by the root's
/// link, as is a reduce or broadcast of all that crosses it.
Collective collective_of_trace(TraceCollective kind, Bytes input, int ranks) {
  switch (kind) {
    case TraceCollective::all_reduce:
      return {Operation::all_reduce, input};
    case TraceCollective::reduce:
      return {Operation::reduce, input};
    case TraceCollective::all_gather:
      return {Operation::all_gather, input * ranks};
    case TraceCollective::gather:
      return {Operation::reduce, input * (ranks - 1)};
    case TraceCollective::scatter:
      return {Operation::broadcast, input * (ranks - 1) / ranks};
    case TraceCollective::broadcast:
      return {Operation::broadcast, input};
    case TraceCollective::all_to_all:
      return {Operation::all_to_all, input};
    case TraceCollective::barrier:
      return {Operation::all_reduce, element_size(Precision::fp32)};
    default:
      return {Operation::reduce_scatter, input};
  }
}

/// A node that gives only its work takes as long as a cubic GEMM of those FLOPs, or a pass over its tensor.
Seconds modelled_trace_time(const Gpu& gpu, Flops flops, Bytes bytes) {
  const Count side = std::max<Count>(std::llround(std::cbrt(flops.value() / 2)), 1);
  const Precision precision = supports(gpu, Precision::fp16) ? Precision::fp16 : Precision::fp32;
  // Whole tiles are timed and then scaled, since the true shape is unlikely to be a ragged one.
  constexpr Count tile = 128;
  const Count whole = round_up(side, tile);
  const KernelEstimate gemm = estimate(gpu, Gemm{whole, whole, whole, precision});
  return std::max(gemm.time * (flops / gemm.flops), estimate(gpu, Elementwise{std::max(bytes, Bytes(1))}).time);
}

class TraceWorks {
 public:
  TraceWorks(TaskGraph& graph, const Fabric& fabric, std::span<const Rank> ranks, const TraceSteps& steps)
      : graph_(graph), fabric_(fabric) {
    for (std::vector<Rank> members : steps.teams) {
      for (Rank& member : members) {
        member = ranks[member];
        fabric.require_working(member);
      }
      const auto size = static_cast<int>(members.size());
      teams_.push_back(
          graph.add_team({size == 1 ? fmt::format("rank {}", members[0]) : "group", std::move(members), size}));
    }
  }

  WorkId of(const TraceStep& step) {
    using Kind = TraceNode::Kind;
    const TraceNode& node = *step.node;
    const TeamId team = teams_[step.team];
    const int ranks = graph_.teams()[team].group_size;
    const bool is_copy = node.kind == Kind::load || node.kind == Kind::store;
    if (node.kind == Kind::collective) {
      return transfer(team, Part::communication, collective_of_trace(node.collective, step.size, ranks));
    }
    if (node.kind == Kind::send && ranks > 1) {
      return transfer(team, Part::communication, {Operation::send, step.size});
    }
    if (is_copy && step.size > Bytes{}) {
      return transfer(team, Part::offload,
                      {node.kind == Kind::load ? Operation::from_host : Operation::to_host, step.size});
    }
    if (node.kind == Kind::compute) {
      return graph_.add_work({node.name, team, Part::compute, compute(node)});
    }
    const bool keeps_its_time = is_copy || node.kind == Kind::host || node.kind == Kind::transfer_without_peer;
    const Part part = node.kind == Kind::host || node.kind == Kind::marker ? Part::host : Part::communication;
    return graph_.add_work(
        {node.name, team, is_copy ? Part::offload : part, Delay{keeps_its_time ? node.duration : Seconds{}}});
  }

 private:
  /// Like transfers share a work, whose traffic the engine then plans once.
  WorkId transfer(TeamId team, Part part, const Collective& collective) {
    const auto [known, is_new] = transfers_.try_emplace({team, collective.operation, collective.size.value()});
    if (is_new) {
      known->second = graph_.add_work({std::string(name_of(collective.operation)), team, part, collective});
    }
    return known->second;
  }

  Compute compute(const TraceNode& node) {
    if (node.duration > Seconds{} || node.flops == Flops{}) {
      return {.by_gpu_kind = std::vector(fabric_.gpu_kinds().size(), node.duration), .is_measured = true};
    }
    const auto [known, is_new] = modelled_.try_emplace({node.flops.value(), node.size.value()});
    for (std::size_t kind = 0; is_new && kind < fabric_.gpu_kinds().size(); ++kind) {
      known->second.by_gpu_kind.push_back(modelled_trace_time(fabric_.gpu_kinds()[kind], node.flops, node.size));
    }
    return known->second;
  }

  TaskGraph& graph_;
  const Fabric& fabric_;
  std::vector<TeamId> teams_;
  std::map<std::tuple<TeamId, Operation, double>, WorkId> transfers_;
  std::map<std::pair<double, double>, Compute> modelled_;
};

}  // namespace

std::vector<std::string> add_trace(TaskGraph& graph, const Fabric& fabric, std::span<const Rank> ranks,
                                   const Trace& trace) {
  if (trace.ranks.size() > ranks.size()) {
    throw InputError("chakra",
                     fmt::format("the trace has {}, but the job has only {}; raise cluster.nodes",
                                 counted(std::ssize(trace.ranks), "rank"), counted(std::ssize(ranks), "GPU")));
  }
  const TraceSteps matched = match_ranks(trace);
  TraceWorks works(graph, fabric, ranks, matched);
  std::vector<TaskId> tasks(matched.steps.size());
  Count without_peer = 0;
  for (const std::int32_t place : matched.order) {
    const TraceStep& step = matched.steps[place];
    std::vector<TaskId> after;
    after.reserve(step.after.size());
    for (const std::int32_t earlier : step.after) {
      after.push_back(tasks[earlier]);
    }
    std::ranges::sort(after);
    after.erase(std::unique(after.begin(), after.end()), after.end());
    tasks[place] = graph.add_task(works.of(step), after);
    without_peer += step.node->kind == TraceNode::Kind::transfer_without_peer ? 1 : 0;
  }
  if (without_peer == 0) {
    return {};
  }
  return {
      fmt::format("The trace names no peer for {} of its sends and receives, so these keep their recorded times, "
                  "whatever the cluster.",
                  with_commas(without_peer))};
}

}  // namespace fabricsim
