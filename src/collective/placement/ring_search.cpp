#include "collective/placement/ring_search.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace fabricsim {
namespace {

using Cycle = std::vector<int>;

// Both searches are exponential, so like NCCL's they stop after a fixed effort and keep the best so far.
constexpr int search_steps = 200'000;
constexpr std::size_t most_cycles = 512;

class CycleFinder {
 public:
  explicit CycleFinder(const NvlinkMatrix& links) : links_(links), visited_(links.size()) { visit(0); }

  const std::vector<Cycle>& cycles() const { return cycles_; }

 private:
  void visit(int gpu) {
    path_.push_back(gpu);
    visited_[gpu] = true;
    if (path_.size() == links_.size() && links_[gpu][0] > 0 && path_[1] < gpu) {
      cycles_.push_back(path_);
      // The reverse takes the other direction of the same links, and a search that is cut short might miss it.
      cycles_.emplace_back(path_.rbegin(), path_.rend());
    }
    for (int next = 0; next < std::ssize(links_) && steps_ < search_steps && cycles_.size() < most_cycles; ++next) {
      if (!visited_[next] && links_[gpu][next] > 0) {
        ++steps_;
        visit(next);
      }
    }
    visited_[gpu] = false;
    path_.pop_back();
  }

  const NvlinkMatrix& links_;
  std::vector<bool> visited_;
  Cycle path_;
  std::vector<Cycle> cycles_;
  int steps_ = 0;
};

/// Picks the most cycles that fit when each link is cut into `slices`, and a cycle takes one slice of each edge.
class CyclePacker {
 public:
  CyclePacker(const std::vector<Cycle>& cycles, NvlinkMatrix links, int slices)
      : cycles_(cycles), free_(std::move(links)) {
    int divisor = 0;
    for (const auto& row : free_) {
      divisor = std::accumulate(row.begin(), row.end(), divisor, [](int a, int b) { return std::gcd(a, b); });
    }
    for (auto& row : free_) {
      std::ranges::transform(row, row.begin(), [&](int count) { return count / divisor * slices; });
      bound_ = std::min<std::size_t>(bound_, std::accumulate(row.begin(), row.end(), 0));
    }
    extend(0);
  }

  const std::vector<std::size_t>& best() const { return best_; }

 private:
  bool fits(const Cycle& cycle) const {
    for (std::size_t at = 0; at < cycle.size(); ++at) {
      if (free_[cycle[at]][cycle[(at + 1) % cycle.size()]] == 0) {
        return false;
      }
    }
    return true;
  }

  void take(const Cycle& cycle, int slices) {
    for (std::size_t at = 0; at < cycle.size(); ++at) {
      free_[cycle[at]][cycle[(at + 1) % cycle.size()]] -= slices;
    }
  }

  void extend(std::size_t first) {
    if (chosen_.size() > best_.size()) {
      best_ = chosen_;
    }
    for (std::size_t index = first; index < cycles_.size() && best_.size() < bound_ && ++steps_ < search_steps;
         ++index) {
      if (fits(cycles_[index])) {
        take(cycles_[index], 1);
        chosen_.push_back(index);
        extend(index);
        chosen_.pop_back();
        take(cycles_[index], -1);
      }
    }
  }

  const std::vector<Cycle>& cycles_;
  NvlinkMatrix free_;
  std::size_t bound_ = SIZE_MAX;
  std::vector<std::size_t> chosen_;
  std::vector<std::size_t> best_;
  int steps_ = 0;
};

std::vector<RingEdge> edges_of(const std::vector<Cycle>& rings) {
  std::map<std::pair<int, int>, double> uses;
  for (const Cycle& ring : rings) {
    for (std::size_t at = 0; at < ring.size(); ++at) {
      ++uses[{ring[at], ring[(at + 1) % ring.size()]}];
    }
  }
  std::vector<RingEdge> edges;
  edges.reserve(uses.size());
  for (const auto& [ends, count] : uses) {
    edges.push_back({ends.first, ends.second, count / static_cast<double>(rings.size())});
  }
  return edges;
}

/// In a full mesh of equal links every order is a ring, so together they load all links alike.
std::vector<RingEdge> full_mesh_edges(const NvlinkMatrix& links) {
  std::vector<RingEdge> edges;
  const auto gpus = static_cast<int>(links.size());
  for (int from = 0; from < gpus; ++from) {
    for (int to = 0; to < gpus; ++to) {
      if (from == to) {
        continue;
      }
      if (links[from][to] == 0 || links[from][to] != links[0][1]) {
        return {};
      }
      edges.push_back({from, to, 1.0 / (gpus - 1)});
    }
  }
  return edges;
}

/// Follows a link where there is one, and otherwise goes to the next GPU in order, which is the nearest on PCIe.
Cycle greedy_cycle(const NvlinkMatrix& links) {
  Cycle cycle(links.size());
  std::iota(cycle.begin(), cycle.end(), 0);
  for (auto at = cycle.begin(); at + 1 != cycle.end(); ++at) {
    const auto linked = std::find_if(at + 1, cycle.end(), [&](int gpu) { return links[*at][gpu] > 0; });
    if (linked != cycle.end()) {
      std::rotate(at + 1, linked, linked + 1);
    }
  }
  return cycle;
}

}  // namespace

std::vector<RingEdge> find_rings(const NvlinkMatrix& links) {
  if (std::vector<RingEdge> edges = full_mesh_edges(links); !edges.empty()) {
    return edges;
  }
  const CycleFinder finder(links);
  if (finder.cycles().empty()) {
    return edges_of({greedy_cycle(links)});
  }
  const CyclePacker whole(finder.cycles(), links, 1);
  const CyclePacker halves(finder.cycles(), links, 2);
  std::vector<Cycle> rings;
  for (const std::size_t index : halves.best().size() > 2 * whole.best().size() ? halves.best() : whole.best()) {
    rings.push_back(finder.cycles()[index]);
  }
  return edges_of(rings);
}

}  // namespace fabricsim
