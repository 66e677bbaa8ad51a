#include "engine/folding/symmetry.hpp"

#include <utility>

namespace fabricsim {

Symmetry::Symmetry(const TaskGraph& graph, const GroupTraffic& traffic, Signatures first, const Progress& progress)
    : graph_(graph),
      traffic_(traffic),
      progress_(progress),
      signatures_(std::move(first)),
      group_tasks_(graph.teams().size()),
      rank_tasks_(graph.teams().size()) {
  for (WorkId id = 0; id < std::ssize(graph.works()); ++id) {
    const Work& work = graph.works()[id];
    (std::holds_alternative<Collective>(work.action) ? group_tasks_ : rank_tasks_)[work.team] += graph.runs_of(id);
  }
}

bool Symmetry::folds_within(Count most_spans) {
  const auto is_within = [&](const Partition& families) {
    progress_.check();
    spans_ = group_spans(families);
    return spans_ <= most_spans;
  };
  if (!is_finished_ && spans_ <= most_spans && refine(signatures_, traffic_, is_within)) {
    finish();
  }
  return spans_ <= most_spans;
}

void Symmetry::ignore() {
  tell_all_apart(signatures_);
  finish();
}

Count Symmetry::group_spans(const Partition& families) const {
  Count spans = 0;
  for (const std::int32_t group : families.first) {
    spans += group_tasks_[traffic_.groups[group].team];
  }
  return spans;
}

void Symmetry::finish() {
  colouring_ = std::exchange(signatures_, {}).colouring();
  spans_ = group_spans(colouring_.groups);
  for (TeamId team = 0; team < std::ssize(rank_tasks_); ++team) {
    for (const Rank rank : rank_tasks_[team] > 0 ? Group(graph_.teams()[team].ranks) : Group()) {
      const std::int32_t colour = colouring_.ranks.colour[rank];
      spans_ += colour != Partition::unused && colouring_.ranks.first[colour] == rank ? rank_tasks_[team] : 0;
    }
  }
  is_finished_ = true;
}

}  // namespace fabricsim
