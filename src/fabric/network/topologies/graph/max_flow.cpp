#include "fabric/network/topologies/graph/max_flow.hpp"

#include <algorithm>
#include <limits>

namespace fabricsim {

void MaxFlow::add_edge(int from, int to, double forward, double backward) {
  arcs_of_[from].push_back(arcs_.size());
  arcs_.push_back({to, forward});
  arcs_of_[to].push_back(arcs_.size());
  arcs_.push_back({from, backward});
}

void MaxFlow::find_depths(int source) {
  depths_.assign(arcs_of_.size(), -1);
  next_arcs_.assign(arcs_of_.size(), 0);
  depths_[source] = 0;
  std::vector<int> queue{source};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const int near = queue[next];
    for (const std::size_t arc : arcs_of_[near]) {
      if (arcs_[arc].room > 0 && depths_[arcs_[arc].to] < 0) {
        depths_[arcs_[arc].to] = depths_[near] + 1;
        queue.push_back(arcs_[arc].to);
      }
    }
  }
}

/// Along one path that goes ever deeper, which it fills at its narrowest.
double MaxFlow::push(int from, int sink, double most) {
  if (from == sink) {
    return most;
  }
  for (std::size_t& next = next_arcs_[from]; next < arcs_of_[from].size(); ++next) {
    const std::size_t index = arcs_of_[from][next];
    Arc& arc = arcs_[index];
    if (arc.room > 0 && depths_[arc.to] == depths_[from] + 1) {
      if (const double pushed = push(arc.to, sink, std::min(most, arc.room)); pushed > 0) {
        arc.room -= pushed;
        arcs_[index ^ 1U].room += pushed;
        return pushed;
      }
    }
  }
  return 0;
}

double MaxFlow::between(int source, int sink) {
  double total = 0;
  for (find_depths(source); depths_[sink] >= 0; find_depths(source)) {
    for (double pushed = 1; pushed > 0; total += pushed) {
      pushed = push(source, sink, std::numeric_limits<double>::infinity());
    }
  }
  return total;
}

}  // namespace fabricsim
