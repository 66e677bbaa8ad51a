#pragma once

#include <memory>

#include "fabric/network/topology.hpp"

// Each topology is one file with two functions, and a line in the list of topologies.cpp: one fills in the defaults of
// its keys and checks them, and the other builds it.
namespace fabricsim {

void fill_rail_optimized(Cluster& cluster);
void fill_fat_tree(Cluster& cluster);
std::unique_ptr<Topology> make_fat_tree(const Cluster& cluster, LinkId first_link);

void fill_single_switch(Cluster& cluster);
std::unique_ptr<Topology> make_single_switch(const Cluster& cluster, LinkId first_link);

void fill_dragonfly(Cluster& cluster);
std::unique_ptr<Topology> make_dragonfly(const Cluster& cluster, LinkId first_link);

}  // namespace fabricsim
