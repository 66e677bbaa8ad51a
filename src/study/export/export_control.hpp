#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/workers.hpp"
#include "study/cost/run_cost.hpp"
#include "study/export/caps.hpp"
#include "study/export/export_class.hpp"
#include "study/search/layout_space.hpp"

namespace fabricsim {

/// The job's cluster under caps, or with another GPU.
struct Restriction {
  std::string label;
  Caps caps;
  std::optional<Gpu> gpu;
  std::string rule;  ///< the proposed rule that the caps comply with
};

/// What becomes of the job on one cluster.
struct RestrictedJob {
  Restriction restriction;
  std::optional<JobResult> own;       ///< in the job's own layout, if that is valid; it may not fit in memory
  std::optional<Campaign> replanned;  ///< in the best layout, if any fits
  /// With which the best layout is as fast as the best one without the restriction. Nothing if the cluster cannot
  /// grow (it has groups, or a rule limits its size), or if `most_growth` times its GPUs are not enough.
  std::optional<Count> extra_gpus;
  std::vector<ExportFigures> figures;  ///< of each kind of node
  std::vector<ExportClass> classes;    ///< under each rule; of the first kind of node that it controls, if any
  std::string error;                   ///< why the job cannot run there at all
};

inline constexpr int most_growth = 8;

struct ExportStudy {
  std::vector<ExportRule> rules;
  RestrictedJob baseline;
  std::vector<RestrictedJob> rows;
};

/// For each rule from `first` on, the cuts that get the cluster past it.
std::vector<Restriction> compliant_restrictions(const Cluster& cluster, const std::vector<ExportRule>& rules,
                                                std::size_t first);

ExportStudy export_control(const Scenario& scenario, const std::vector<Restriction>& restrictions,
                           std::vector<ExportRule> rules, const SearchOptions& options, const Workers& workers);

}  // namespace fabricsim
