#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/file_path.hpp"
#include "workload/workload.hpp"

namespace fabricsim {

/// The keys of every kind of workload, as a preset, a file and settings have laid them over one another. They may
/// name no kind, as a cluster's file does, or several.
struct WrittenWorkload {
  std::optional<Model> model;
  Training training;
  std::optional<Serving> serving;
  std::vector<UserTask> tasks;
  std::optional<FilePath> chakra;
  std::optional<FilePath> chakra_groups;
  std::shared_ptr<const Trace> trace;  ///< what the reader found in the files of `chakra`
  std::optional<Correction> correction;

  bool names_work() const { return model || !tasks.empty() || trace; }
};

/// Throws unless the keys name exactly one kind of work.
Workload workload_of(const WrittenWorkload& written);

}  // namespace fabricsim
