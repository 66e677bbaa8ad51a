#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "input/cluster/hostlist.hpp"

namespace fabricsim {

/// One `SwitchName=` or `BlockName=` line of Slurm's `topology.conf`.
struct SlurmRecord {
  bool is_block = false;
  std::string name;
  Hostlist nodes;
  Hostlist switches;
  int line = 0;
};

bool is_slurm_topology(std::string_view text);

/// Checks each line, and the limit on names, without expanding any list.
std::vector<SlurmRecord> parse_slurm_records(std::string_view text, const std::string& file);

}  // namespace fabricsim
