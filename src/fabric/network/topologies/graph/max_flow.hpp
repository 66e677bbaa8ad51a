#pragma once

#include <vector>

namespace fabricsim {

/// The most that flows from one vertex of a graph to another, by Dinic's method.
class MaxFlow {
 public:
  explicit MaxFlow(int vertices) : arcs_of_(vertices) {}

  void add_edge(int from, int to, double forward, double backward);
  /// Uses the capacities up.
  double between(int source, int sink);

 private:
  /// Arcs come in pairs, one for each direction.
  struct Arc {
    int to = 0;
    double room = 0;
  };

  void find_depths(int source);
  double push(int from, int sink, double most);

  std::vector<Arc> arcs_;
  std::vector<std::vector<std::size_t>> arcs_of_;
  std::vector<int> depths_;
  std::vector<std::size_t> next_arcs_;
};

}  // namespace fabricsim
