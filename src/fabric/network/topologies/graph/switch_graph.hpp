#pragma once

#include <cstdint>
#include <span>

#include "fabric/network/bundles.hpp"
#include "fabric/network/link_sums.hpp"
#include "fabric/network/topologies/graph/written_graph.hpp"
#include "fabric/network/topology.hpp"

namespace fabricsim {

/// A written graph's switches and the shortest paths between them.
///
/// Switches that hold no NIC and are wired alike, such as a tree's spines, carry equal loads, and so they are one
/// vertex here and their links one bundle. A fat tree that is written out thus becomes the built-in one.
class SwitchGraph {
 public:
  struct Edge {
    int to = 0;
    int bundle = 0;
    LinkId link = 0;
    double pull = 0;  ///< its share of what leaves its vertex is in proportion to this; 0 if it has failed
    Seconds latency;
  };
  struct Vertex {
    std::vector<int> switches;
    std::vector<Edge> edges;
    int height = 0;  ///< hops from the nearest NIC's switch
  };
  /// Bytes that start at a vertex.
  struct Source {
    int vertex = 0;
    double weight = 0;
  };

  static constexpr int unreachable = UINT16_MAX;

  /// Adds a bundle to `links` for each edge, which leads out from the lower vertex.
  SwitchGraph(const WrittenGraph& graph, const Cluster& cluster, Bundles& links);

  const std::vector<Vertex>& vertices() const { return vertices_; }
  int vertex_of(int written_switch) const { return vertex_of_[written_switch]; }
  /// The two vertices of each of its bundles.
  const std::vector<std::pair<int, int>>& ends() const { return ends_; }

  /// `to` holds NICs, in these three.
  int hops(int from, int to) const { return hops_[to][from]; }
  /// Of the cables of the slowest of the shortest paths.
  Seconds latency(int from, int to) const { return latencies_[to].empty() ? Seconds{} : latencies_[to][from]; }
  /// Each vertex splits what reaches it over its edges that lead one hop nearer.
  void send(std::span<const Source> sources, int to, LinkSums& sums) const;

 private:
  void find_heights(const WrittenGraph& graph);
  void add_edges(const WrittenGraph& graph, const Cluster& cluster, Bundles& links);
  void find_paths(int to, bool has_latency);

  std::vector<Vertex> vertices_;
  std::vector<int> vertex_of_;
  std::vector<std::pair<int, int>> ends_;
  std::vector<std::vector<std::uint16_t>> hops_;
  std::vector<std::vector<Seconds>> latencies_;
};

}  // namespace fabricsim
