#pragma once

#include "core/progress.hpp"
#include "engine/folding/colouring.hpp"

namespace fabricsim {

/// Finds what is symmetric, only so far as needed to tell whether a run of a given size would do. It refers to its
/// arguments.
class Symmetry {
 public:
  Symmetry(const TaskGraph& graph, const GroupTraffic& traffic, Signatures first, const Progress& progress);

  /// Whether the folded graph has no more spans than that.
  bool folds_within(Count most_spans);
  /// Gives everything a colour of its own.
  void ignore();

  /// All of them once `folds_within` has said yes, and otherwise those found so far.
  Count spans() const { return spans_; }
  /// Only once `folds_within` has said yes.
  const Colouring& colouring() const { return colouring_; }

 private:
  Count group_spans(const Partition& families) const;
  void finish();

  const TaskGraph& graph_;
  const GroupTraffic& traffic_;
  const Progress& progress_;
  Signatures signatures_;
  std::vector<Count> group_tasks_;  ///< of each team
  std::vector<Count> rank_tasks_;
  Colouring colouring_;
  Count spans_ = 0;
  bool is_finished_ = false;
};

}  // namespace fabricsim
