#pragma once

#include <string>
#include <vector>

#include "graph/task_graph.hpp"

namespace fabricsim {

/// How the groups of one kind lie over NVLink domains. A node that is in none counts as one.
struct GroupSpread {
  Part part = Part::tensor_communication;
  int size = 1;
  int groups = 0;
  int straddling = 0;      ///< that lie in more than one domain
  bool would_fit = false;  ///< each could lie in one, were the domains free of each other's leftovers

  bool is_misplaced() const { return straddling > 0 && would_fit; }
};

/// Where a job's traffic has to go.
struct JobSpread {
  std::vector<GroupSpread> groups;  ///< tensor, context and expert groups of more than one GPU
  int domains = 1;
  int widest_domain = 1;
  bool domains_are_nodes = true;
  bool is_listed = false;  ///< the user chose the nodes and their order
  bool has_usual_order = true;
  bool data_crosses_sites = false;
  bool pipeline_crosses_sites = false;

  /// Null for a part with no such groups.
  const GroupSpread* groups_of(Part part) const;
  std::vector<Part> misplaced_parts() const;
  /// "1 of the 8 expert groups of 32 GPUs straddles NVLink domains"
  std::string straddling_text(const GroupSpread& spread) const;
  /// How to keep misplaced groups whole.
  std::string straddling_remedy(const GroupSpread& spread) const;
};

namespace trainer {

struct Setup;

JobSpread spread_of(const Setup& setup);

/// For groups that straddle domains, and for a `sync_every` that does nothing or is not priced.
std::vector<std::string> placement_cautions(const Setup& setup, const JobSpread& spread);

}  // namespace trainer
}  // namespace fabricsim
