#include "engine/engine.hpp"

#include <fmt/core.h>

#include "core/argument.hpp"
#include "core/format.hpp"
#include "core/limits.hpp"
#include "engine/event_loop.hpp"

namespace fabricsim {
namespace {

FoldedGraph folded_graph(const Fabric& fabric, const TaskGraph& graph, Folding folding) {
  const GroupTraffic traffic = place_traffic(fabric, graph, folding == Folding::exact);
  const auto colouring = folding == Folding::exact ? discrete_colouring : refined_colouring;
  return fold(fabric, graph, traffic, colouring(fabric, graph, traffic));
}

}  // namespace

Timeline run_graph(const Fabric& fabric, const TaskGraph& graph, Folding folding, const Progress& progress) {
  progress.check();
  if (folding == Folding::exact && fabric.rank_count() > limits::exact_gpus) {
    throw InputError(
        argument("exact"),
        fmt::format("the cluster has {}, past the limit of {}; leave it out, as folding gives the same answer",
                    counted(fabric.rank_count(), "GPU"), with_commas(limits::exact_gpus)));
  }
  FoldedGraph folded = folded_graph(fabric, graph, folding);
  for (const RankClass& one : folded.classes) {
    fabric.require_working(one.first);
  }
  progress.check();
  return run_events(fabric, graph, std::move(folded));
}

}  // namespace fabricsim
