#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fabric/cluster.hpp"
#include "scenario/export_rules.hpp"

namespace fabricsim {

/// What export rules test. Links sum both directions.
struct ExportFigures {
  double tpp = 0;
  double die_area_mm2 = 0;  ///< 0 where it is unknown
  bool data_center = true;
  Bandwidth nvlink;
  Bandwidth host_link;
  Bandwidth ports;  ///< of the network, where they are on the chip
  Bandwidth memory;
  // Of the cluster; a chip alone meets no test of these.
  std::optional<Bandwidth> nic_speed;
  std::optional<Count> gpus;
};

ExportFigures export_figures(const Gpu& gpu);
/// Of each kind of node, as if all of the cluster's GPUs were of that kind.
std::vector<ExportFigures> export_figures(const Cluster& cluster);

struct ExportClass {
  std::string rule;
  bool controlled = false;
  std::string outcome;
  std::string test;  ///< the one that decided, with its figures; for a free chip, what it passed
};

/// Throws unless each rule has its own name, tests something, and refers only to earlier rules.
/// The rules from `first` on are those of one file, which errors count from.
void check_rules(const std::vector<ExportRule>& rules, std::size_t first = 0);

/// One class for each of the checked rules.
std::vector<ExportClass> classify(const ExportFigures& figures, const std::vector<ExportRule>& rules);

}  // namespace fabricsim
