#include "input/cluster/smi_survey.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "core/text.hpp"

namespace fabricsim {
namespace smi {
namespace {

using Devices = std::vector<int>;

/// For each device, the first of its group.
using Grouping = std::vector<int>;

Devices members(const Grouping& grouping, int device) {
  Devices found;
  for (int other = 0; other < std::ssize(grouping); ++other) {
    if (grouping[other] == grouping[device]) {
      found.push_back(other);
    }
  }
  return found;
}

/// Joins the groups of each pair that is `near`, unless that would bring together a pair that is `apart`.
template <class Near, class Apart>
Grouping joined(Grouping grouping, Near near, Apart apart) {
  for (int a = 0; a < std::ssize(grouping); ++a) {
    Devices own = members(grouping, a);
    std::vector<bool> tried(grouping.size());
    for (int b = a + 1; b < std::ssize(grouping); ++b) {
      if (grouping[a] == grouping[b] || tried[grouping[b]] || !near(a, b)) {
        continue;
      }
      tried[grouping[b]] = true;
      const Devices others = members(grouping, b);
      const auto clashes = [&](int one) {
        return std::ranges::any_of(others, [&](int two) { return apart(one, two); });
      };
      if (std::ranges::none_of(own, clashes)) {
        const auto [kept, replaced] = std::pair<int, int>(std::minmax(grouping[a], grouping[b]));
        std::ranges::replace(grouping, replaced, kept);
        own.insert(own.end(), others.begin(), others.end());
      }
    }
  }
  return grouping;
}

/// Which devices share a switch, a tree of switches, and a NUMA node.
struct Levels {
  Grouping bridge;
  Grouping bridges;
  Grouping socket;
};

Levels levels_of(const SmiMatrix& matrix) {
  const auto path = [&](int a, int b) { return matrix.cells[a][b].path; };
  const auto within = [&](SmiPath farthest) { return [=](int a, int b) { return path(a, b) <= farthest; }; };
  const auto beyond = [&](SmiPath farthest) {
    return [=](int a, int b) { return path(a, b) > farthest && path(a, b) != SmiPath::nvlink; };
  };
  const auto both_gpus = [&](int a, int b) { return a < matrix.gpus && b < matrix.gpus; };
  const auto on_other_cpus = [&](int a, int b) {
    return path(a, b) == SmiPath::system || (both_gpus(a, b) && matrix.affinities[a] != matrix.affinities[b]);
  };
  Grouping alone(matrix.devices());
  std::iota(alone.begin(), alone.end(), 0);
  Levels levels;
  levels.bridge = joined(alone, within(SmiPath::one_bridge), beyond(SmiPath::one_bridge));
  levels.bridges = joined(levels.bridge, within(SmiPath::bridges), beyond(SmiPath::bridges));
  levels.socket = joined(levels.bridges, within(SmiPath::numa_node), on_other_cpus);
  // An NVLink hides the PCIe path, so such GPUs share a socket unless something says that they do not.
  levels.socket = joined(levels.socket, both_gpus, on_other_cpus);
  return levels;
}

SmiPath path_to_nearest_gpu(const SmiMatrix& matrix, int nic) {
  const std::vector<SmiCell>& row = matrix.cells[nic];
  return std::ranges::min_element(row.begin(), row.begin() + matrix.gpus, {}, &SmiCell::path)->path;
}

/// Where most switches hold so many NICs for each GPU and one holds more, the rest serve something else.
Devices without_spare_ports(const SmiMatrix& matrix, const Grouping& bridges, const Devices& nics) {
  std::map<int, Devices> beside;
  for (const int nic : nics) {
    beside[bridges[nic]].push_back(nic);
  }
  const auto gpus_in = [&](int group) { return std::count(bridges.begin(), bridges.begin() + matrix.gpus, group); };
  Devices kept;
  for (const auto& [group, own] : beside) {
    std::vector<std::ptrdiff_t> counts;
    for (const auto& [other, theirs] : beside) {
      if (gpus_in(other) == gpus_in(group)) {
        counts.push_back(std::ssize(theirs));
      }
    }
    std::ranges::sort(counts);
    kept.insert(kept.end(), own.begin(), own.begin() + std::min(std::ssize(own), counts[counts.size() / 2]));
  }
  return kept;
}

/// NCCL uses the NICs nearest to the GPUs. The others are for storage or management.
Devices compute_nics(const SmiMatrix& matrix, const Levels& levels) {
  for (const SmiPath farthest : {SmiPath::bridges, SmiPath::numa_node, SmiPath::system}) {
    Devices nics;
    for (int nic = matrix.gpus; nic < matrix.devices(); ++nic) {
      if (path_to_nearest_gpu(matrix, nic) <= farthest) {
        nics.push_back(nic);
      }
    }
    if (!nics.empty()) {
      return farthest == SmiPath::bridges ? without_spare_ports(matrix, levels.bridges, nics) : nics;
    }
  }
  return {};
}

Pcie tree_of(const SmiMatrix& matrix, const Levels& levels, const Devices& nics) {
  Devices used(matrix.gpus);
  std::iota(used.begin(), used.end(), 0);
  used.insert(used.end(), nics.begin(), nics.end());
  const auto size_of = [&](const Grouping& grouping, int device) {
    return std::ranges::count_if(used, [&](int other) { return grouping[other] == grouping[device]; });
  };
  Pcie pcie;
  std::map<std::pair<const Grouping*, int>, int> switches;
  const auto under_switch = [&](const Grouping& grouping, int device, const PcieSlot& parent) {
    const auto [known, is_new] = switches.try_emplace({&grouping, grouping[device]}, std::ssize(pcie.switches));
    if (is_new) {
      pcie.switches.push_back(parent);
    }
    return PcieSlot{.pcie_switch = known->second};
  };
  for (const int device : used) {
    PcieSlot slot{.socket = levels.socket[device]};
    if (size_of(levels.bridges, device) > size_of(levels.bridge, device)) {
      slot = under_switch(levels.bridges, device, slot);
    }
    if (size_of(levels.bridge, device) > 1) {
      slot = under_switch(levels.bridge, device, slot);
    }
    (device < matrix.gpus ? pcie.gpus : pcie.nics).push_back(slot);
  }
  order_by_gpu(pcie);
  return pcie;
}

void note_unused_nics(NodeSurvey& survey, const SmiMatrix& matrix, const Devices& nics) {
  std::vector<std::string> unused;
  for (int nic = matrix.gpus; nic < matrix.devices(); ++nic) {
    if (std::ranges::count(nics, nic) == 0) {
      unused.push_back(matrix.names[nic]);
    }
  }
  if (!unused.empty()) {
    survey.notes.push_back({"cluster.node.nics", fmt::format("Left out as NICs for storage or management, since "
                                                             "others serve the GPUs: {}.",
                                                             join(unused, ", "))});
  }
}

}  // namespace
}  // namespace smi

NodeSurvey survey_of(const SmiMatrix& matrix) {
  const smi::Levels levels = smi::levels_of(matrix);
  const smi::Devices nics = smi::compute_nics(matrix, levels);
  NodeSurvey survey{.pcie = smi::tree_of(matrix, levels, nics)};
  bool some_are_hidden = false;
  for (int gpu = 0; gpu < matrix.gpus; ++gpu) {
    std::vector<int>& row = survey.nvlinks.emplace_back();
    for (int other = 0; other < matrix.gpus; ++other) {
      row.push_back(matrix.cells[gpu][other].nvlinks);
    }
    some_are_hidden = some_are_hidden || (std::ranges::max(row) > 0 && survey.pcie.gpus[gpu].socket);
  }
  survey.shows_pcie_switches = !some_are_hidden || !nics.empty();
  if (some_are_hidden && !nics.empty()) {
    survey.notes.push_back({"cluster.node.pcie", "GPUs with no NIC on their PCIe switch hang from their CPU."});
  }
  smi::note_unused_nics(survey, matrix, nics);
  if (matrix.has_more_tables) {
    survey.notes.push_back({"", "The file holds several tables; every node is like the first."});
  }
  return survey;
}

}  // namespace fabricsim
