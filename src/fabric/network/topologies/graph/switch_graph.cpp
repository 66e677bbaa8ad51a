#include "fabric/network/topologies/graph/switch_graph.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <tuple>
#include <utility>

#include "core/hash.hpp"

namespace fabricsim {
namespace {

/// All that the cables between two switches have in common, if they are to be one bundle.
using TrunkKind = std::tuple<Bandwidth, Seconds, double>;

TrunkKind kind_of(const WrittenGraph& graph, const WrittenGraph::Trunk& trunk) {
  return {trunk.cables.speed, trunk.cables.latency,
          std::min(graph.switches[trunk.from].speed, graph.switches[trunk.to].speed)};
}

/// Colour refinement. Each switch with NICs has a colour of its own, and the others split until all of one colour have
/// as many cables of each kind to each colour.
std::vector<int> like_switches(const WrittenGraph& graph) {
  std::vector<std::uint64_t> marks(graph.switches.size());
  for (std::size_t index = 0; index < marks.size(); ++index) {
    marks[index] = graph.switches[index].holds_nics ? index + 1 : 0;
  }
  std::vector<int> colours(marks.size());
  for (std::size_t count = 0;;) {
    std::map<std::uint64_t, int> known;
    for (std::size_t index = 0; index < marks.size(); ++index) {
      colours[index] = known.try_emplace(marks[index], static_cast<int>(known.size())).first->second;
      marks[index] = hash_with(0, colours[index]);
    }
    if (std::exchange(count, known.size()) == known.size()) {
      return colours;
    }
    for (const WrittenGraph::Trunk& trunk : graph.trunks) {
      const auto [speed, latency, health] = kind_of(graph, trunk);
      std::uint64_t kind = 0;
      for (const double fact : {speed.value(), latency.value(), health}) {
        kind = hash_with(kind, std::bit_cast<std::uint64_t>(fact));
      }
      marks[trunk.from] += hash_with(kind, colours[trunk.to]) * trunk.cables.count;
      marks[trunk.to] += hash_with(kind, colours[trunk.from]) * trunk.cables.count;
    }
  }
}

}  // namespace

SwitchGraph::SwitchGraph(const WrittenGraph& graph, const Cluster& cluster, Bundles& links)
    : vertex_of_(like_switches(graph)) {
  for (int index = 0; index < std::ssize(vertex_of_); ++index) {
    vertices_.resize(std::max<std::size_t>(vertices_.size(), vertex_of_[index] + 1));
    vertices_[vertex_of_[index]].switches.push_back(index);
  }
  find_heights(graph);
  add_edges(graph, cluster, links);
  const bool has_latency =
      std::ranges::any_of(graph.trunks, [](const auto& trunk) { return trunk.cables.latency > Seconds{}; });
  hops_.resize(vertices_.size());
  latencies_.resize(vertices_.size());
  for (int vertex = 0; vertex < std::ssize(vertices_); ++vertex) {
    if (vertices_[vertex].height == 0) {
      find_paths(vertex, has_latency);
    }
  }
}

void SwitchGraph::find_heights(const WrittenGraph& graph) {
  for (Vertex& vertex : vertices_) {
    vertex.height = graph.switches[vertex.switches.front()].holds_nics ? 0 : unreachable;
  }
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (const WrittenGraph::Trunk& trunk : graph.trunks) {
      int& from = vertices_[vertex_of_[trunk.from]].height;
      int& to = vertices_[vertex_of_[trunk.to]].height;
      if (std::abs(from - to) > 1) {
        (from > to ? from : to) = std::min(from, to) + 1;
        has_changed = true;
      }
    }
  }
}

void SwitchGraph::add_edges(const WrittenGraph& graph, const Cluster& cluster, Bundles& links) {
  std::map<std::tuple<int, int, TrunkKind>, Count> cables;
  for (const WrittenGraph::Trunk& trunk : graph.trunks) {
    const auto [lower, upper] = std::minmax({vertex_of_[trunk.from], vertex_of_[trunk.to]}, [&](int a, int b) {
      return std::pair(vertices_[a].height, a) < std::pair(vertices_[b].height, b);
    });
    if (lower != upper) {
      cables[{lower, upper, kind_of(graph, trunk)}] += trunk.cables.count;
    }
  }
  const double efficiency = network_efficiency(cluster);
  for (const auto& [edge, count] : cables) {
    const auto& [lower, upper, kind] = edge;
    const auto [speed, latency, health] = kind;
    const Bandwidth rate = speed * static_cast<double>(count);
    const int bundle = links.add({{LinkKind::switch_links, rate, rate * efficiency}, count, health});
    // A hash picks among cables, whatever their speed.
    const double pull =
        cluster.network.routing == Routing::ecmp && health > 0 ? static_cast<double>(count) : rate.value() * health;
    vertices_[lower].edges.push_back({upper, bundle, links.links_of(bundle).out, pull, latency});
    vertices_[upper].edges.push_back({lower, bundle, links.links_of(bundle).in, pull, latency});
    ends_.emplace_back(lower, upper);
  }
}

void SwitchGraph::find_paths(int to, bool has_latency) {
  std::vector<std::uint16_t>& distances = hops_[to];
  std::vector<Seconds>& slowest = latencies_[to];
  distances.assign(vertices_.size(), unreachable);
  slowest.resize(has_latency ? vertices_.size() : 0);
  distances[to] = 0;
  std::vector<int> queue{to};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const int near = queue[next];
    for (const Edge& edge : vertices_[near].edges) {
      if (edge.pull > 0 && distances[edge.to] == unreachable) {
        distances[edge.to] = distances[near] + 1;
        queue.push_back(edge.to);
      }
      if (has_latency && edge.pull > 0 && distances[edge.to] == distances[near] + 1) {
        slowest[edge.to] = std::max(slowest[edge.to], slowest[near] + edge.latency);
      }
    }
  }
}

void SwitchGraph::send(std::span<const Source> sources, int to, LinkSums& sums) const {
  const std::vector<std::uint16_t>& distances = hops_[to];
  std::map<std::pair<int, int>, double, std::greater<>> waiting;  // the furthest first
  for (const Source& source : sources) {
    waiting[{distances[source.vertex], source.vertex}] += source.weight;
  }
  for (; !waiting.empty() && waiting.begin()->first.first > 0; waiting.erase(waiting.begin())) {
    const int nearer = waiting.begin()->first.first - 1;
    const std::vector<Edge>& edges = vertices_[waiting.begin()->first.second].edges;
    double pulls = 0;
    for (const Edge& edge : edges) {
      pulls += distances[edge.to] == nearer ? edge.pull : 0;
    }
    for (const Edge& edge : edges) {
      if (distances[edge.to] == nearer && edge.pull > 0) {
        const double weight = waiting.begin()->second * (edge.pull / pulls);
        sums.add(edge.link, weight);
        waiting[{nearer, edge.to}] += weight;
      }
    }
  }
}

}  // namespace fabricsim
