#pragma once

#include <string>
#include <vector>

#include "input/cluster/node_survey.hpp"
#include "input/cluster/slurm_topology.hpp"
#include "input/yaml/tree_editing.hpp"

namespace fabricsim {

/// The document that `import` is building, file by file.
class ImportDraft {
 public:
  ImportDraft(const Catalog& catalog, std::vector<Setting> settings)
      : catalog_(catalog), settings_(std::move(settings)) {}

  const Catalog& catalog() const { return catalog_; }

  void set(std::string_view key, Tree value) { put(document_, key, std::move(value)); }
  void set(std::string_view key, std::string text) { set(key, scalar_tree(std::move(text))); }
  void set(std::string_view key, Count number) { set(key, std::to_string(number)); }

  /// Whether a `--set` gives the key, or something inside it.
  bool user_sets(std::string_view key) const;
  /// Notes what a file left open, unless the user set that key.
  void assume(std::string_view key, std::string text);
  void warn(std::string text) { warnings_.push_back(std::move(text)); }

  /// What the files gave, with the settings over it.
  Tree document() const;
  Scenario scenario() const { return read_scenario(catalog_, document()); }

  const std::vector<std::string>& assumptions() const { return assumptions_; }
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  const Catalog& catalog_;
  std::vector<Setting> settings_;
  Tree document_{.kind = Tree::Kind::mapping};
  std::vector<std::string> assumptions_;
  std::vector<std::string> warnings_;
};

// Each writes the keys that say the same as the file, and as few as will do.
void add_surveyed_node(ImportDraft& draft, const NodeSurvey& survey);
void add_surveyed_nvlinks(ImportDraft& draft, const NodeSurvey& survey);
void add_slurm_network(ImportDraft& draft, const SlurmTopology& topology);

}  // namespace fabricsim
