#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fabricsim {

/// The shape of the network in Slurm's `topology.conf`. A node counts once, where it is first listed.
struct SlurmTopology {
  bool has_blocks = false;
  int nodes = 0;
  std::vector<int> leaf_nodes;    ///< of each leaf switch or block
  std::vector<int> pod_nodes;     ///< under each switch just above the leaves
  bool has_rails = false;         ///< every node hangs from several leaves, which hold the same nodes
  bool is_connected = true;       ///< switches join all leaves
  std::string node_listed_twice;  ///< one that two unlike leaves hold, if any
};

SlurmTopology parse_slurm_topology(std::string_view text, const std::string& file);

}  // namespace fabricsim
