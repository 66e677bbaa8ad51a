#pragma once

#include <optional>
#include <string>
#include <vector>

#include "study/export/export_class.hpp"
#include "study/export/restricted_serving.hpp"
#include "study/export/restricted_training.hpp"

namespace fabricsim {

/// What becomes of the jobs on one cluster.
struct RestrictedJobs {
  Restriction restriction;
  std::optional<RestrictedTraining> training;
  std::optional<RestrictedServing> serving;
  std::vector<ExportFigures> figures;  ///< of each kind of node
  std::vector<ExportClass> classes;    ///< under each rule; of the first kind of node that it controls, if any
};

struct ExportStudy {
  std::vector<ExportRule> rules;
  RestrictedJobs baseline;
  std::vector<RestrictedJobs> rows;  ///< in the order of the restrictions, less the designs that others beat
};

/// One or both. Both then have one kind of node, of which each may have its own number.
struct ExportJobs {
  std::optional<Scenario> training;
  std::optional<Scenario> serving;
  ServingKeys fixed_in_serving;

  const Scenario& first() const { return training ? *training : serving.value(); }
};

ExportStudy export_control(const ExportJobs& jobs, const std::vector<Restriction>& restrictions,
                           std::vector<ExportRule> rules, const SearchOptions& options, const Workers& workers);

}  // namespace fabricsim
