#pragma once

#include <optional>
#include <string>
#include <vector>

#include "study/export/export_class.hpp"
#include "study/export/restricted_training.hpp"

namespace fabricsim {

/// What becomes of the jobs on one cluster.
struct RestrictedJobs {
  Restriction restriction;
  std::optional<RestrictedTraining> training;
  std::vector<ExportFigures> figures;  ///< of each kind of node
  std::vector<ExportClass> classes;    ///< under each rule; of the first kind of node that it controls, if any
};

struct ExportStudy {
  std::vector<ExportRule> rules;
  RestrictedJobs baseline;
  std::vector<RestrictedJobs> rows;  ///< in the order of the restrictions, less the designs that others beat
};

struct ExportJobs {
  std::optional<Scenario> training;
};

ExportStudy export_control(const ExportJobs& jobs, const std::vector<Restriction>& restrictions,
                           std::vector<ExportRule> rules, const SearchOptions& options, const Workers& workers);

}  // namespace fabricsim
