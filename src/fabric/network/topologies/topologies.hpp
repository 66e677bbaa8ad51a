#pragma once

#include <map>
#include <memory>
#include <string_view>

#include "fabric/network/topology.hpp"

// Each topology is one file with two functions, and a line in the list of topologies.cpp: one fills in the defaults of
// its keys and checks them, and the other builds it.
namespace fabricsim {

enum TopologyTrait : unsigned {
  is_clos = 1U,             ///< without a taper or a hash, it never blocks
  on_offer = 2U,            ///< a search for a network tries it
  on_offer_to_owners = 4U,  ///< it needs chips that route, so a search tries it only for those who have one
  offered_in_planes = 8U
};

/// A line of that list.
struct TopologyModel {
  NetworkTopology name;
  void (*fill)(Cluster& cluster);
  std::unique_ptr<Topology> (*make)(const Cluster& cluster, LinkId first_link);
  std::string_view keys;  ///< of the wiring, that it takes
  unsigned traits = 0;

  bool takes(std::string_view key) const;
  bool has(TopologyTrait trait) const { return (traits & trait) != 0; }
};

const TopologyModel& model_of(NetworkTopology topology);

void fill_fat_tree(Cluster& cluster);
std::unique_ptr<Topology> make_fat_tree(const Cluster& cluster, LinkId first_link);

void fill_single_switch(Cluster& cluster);
std::unique_ptr<Topology> make_single_switch(const Cluster& cluster, LinkId first_link);

void fill_dragonfly(Cluster& cluster);
std::unique_ptr<Topology> make_dragonfly(const Cluster& cluster, LinkId first_link);

void fill_dragonfly_plus(Cluster& cluster);
std::unique_ptr<Topology> make_dragonfly_plus(const Cluster& cluster, LinkId first_link);

void fill_torus(Cluster& cluster);
std::unique_ptr<Topology> make_torus(const Cluster& cluster, LinkId first_link);

void fill_graph(Cluster& cluster);
std::unique_ptr<Topology> make_graph(const Cluster& cluster, LinkId first_link);

/// Throws for a key of the wiring that is given, and that the topology does not take.
void refuse_other_keys(const Network& network);

/// The speeds that `cluster.degraded` gives to the `count` switches of one level, by their numbers.
std::map<int, double> degraded_switches(const Cluster& cluster, SwitchLevel level, Count count);

/// `network.copper_nodes`, or its default.
int copper_nodes_of(const Cluster& cluster);

}  // namespace fabricsim
