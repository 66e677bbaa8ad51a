#include <numeric>

#include "fuzz.hpp"
#include "input/cluster/slurm_records.hpp"
#include "input/cluster/slurm_topology.hpp"

void fabricsim::fuzz(std::string_view bytes) {
  const std::string text = as_text(bytes);
  constexpr Count most_worth_expanding = 2000;  // longer lists cost time and reach no other code
  for (const SlurmRecord& record : parse_slurm_records(text, "input")) {
    if (record.nodes.size() + record.switches.size() > most_worth_expanding) {
      return;
    }
    require(std::ssize(record.nodes.names()) == record.nodes.size());
  }
  const SlurmTopology topology = parse_slurm_topology(text, "input");
  require(topology.nodes > 0);
  require(std::accumulate(topology.leaf_nodes.begin(), topology.leaf_nodes.end(), 0) == topology.nodes);
}
