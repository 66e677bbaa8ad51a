#include "web/adoption.hpp"

#include "commands/export/restrictions.hpp"
#include "input/scenario_writer.hpp"
#include "input/yaml/text_editing.hpp"
#include "input/yaml/tree_editing.hpp"
#include "scenario/key_outline.hpp"

namespace fabricsim {
namespace {

Tree tree_of(const Json& value) { return parse_yaml(value.dump(), "--adopt"); }

bool row_has(const Json& row, const std::string& key) { return row.contains(key) && !row[key].is_null(); }

/// Null inside a list or a map.
const KeyOutline* declaration_of(const KeyOutline& section, const std::string& path) {
  for (const KeyOutline& key : section.inner) {
    if (key.path == path) {
      return &key;
    }
    if (path.starts_with(key.path + ".")) {
      return declaration_of(key, path);
    }
  }
  return nullptr;
}

/// A key that is not written out has no value, empty text, or a number that means nothing and cannot be written.
void put_nothing(Tree& document, const std::string& path) {
  static const KeyOutline outline = scenario_outline();
  const KeyOutline* key = declaration_of(outline, path);
  if (key == nullptr || key->is_optional || !key->is_scalar()) {
    put(document, path, {});
  } else if (key->kind == Slot::Kind::text) {
    put(document, path, scalar_tree(""));
  }
}

/// Writes whatever differs between two sections that are written out in full.
void put_differences(Tree& document, const Tree& before, const Tree& after, const std::string& prefix) {
  for (const Tree& entry : before.children) {
    if (after.find(entry.name) == nullptr) {
      put_nothing(document, prefix + entry.name);
    }
  }
  for (const Tree& entry : after.children) {
    const Tree* old = before.find(entry.name);
    if (old != nullptr && old->kind == Tree::Kind::mapping && entry.kind == Tree::Kind::mapping) {
      put_differences(document, *old, entry, prefix + entry.name + ".");
    } else if (old == nullptr || !same_values(*old, entry)) {
      put(document, prefix + entry.name, entry);
    }
  }
}

/// A row of `export-control` names its caps and its GPU. Which keys they change is for the study to say.
void adopt_restriction(Tree& document, const Json& row, const Catalog& catalog, const std::string& file) {
  Scenario restricted = read_scenario(catalog, file);
  restricted.cluster = cluster_of_row(row, catalog, restricted.cluster);
  std::vector<Setting> named;
  if (row_has(row, "gpu") && restricted.cluster.node) {
    put(document, named.emplace_back(Setting{"cluster.node.gpu", row.value("source", row["gpu"])}));
  } else if (row_has(row, "source") && !row_has(row, "gpu")) {
    const Cluster other = read_scenario(catalog, row["source"].get<std::string>()).cluster;
    put(document,
        named.emplace_back(Setting{other.node && other.nodes == 1 ? "cluster.node" : "cluster", row["source"]}));
  }
  put_differences(document, written_out(read_scenario(catalog, file, named)).document, written_out(restricted).document,
                  "");
}

/// The section in the row is whole, so what the job's `base` says of any other key is taken back.
void adopt_section(Tree& document, const std::string& name, const Json& section, const Scenario& job) {
  put(document, name, {});
  put(document, name, tree_of(section));
  if (document.find("base") == nullptr) {
    return;
  }
  for (const auto& [key, origin] : *job.origins) {
    std::string pointer = key.starts_with(name + ".") ? key.substr(name.size()) : "";
    std::ranges::replace(pointer, '.', '/');
    const Json::json_pointer place(pointer);
    if (!origin.in_catalog && !section.contains(place) && section.contains(place.parent_pointer())) {
      put(document, key, {});
    }
  }
}

}  // namespace

void adopt_row(Tree& document, const Json& row, const Catalog& catalog, const std::string& file) {
  if (row_has(row, "settings")) {
    for (const auto& [key, value] : row["settings"].items()) {
      put(document, Setting{key, value.is_string() ? value.get<std::string>() : value.dump()});
    }
    return;
  }
  const Scenario job = read_scenario(catalog, file);
  if (row.contains("cap_bytes_per_s")) {
    adopt_restriction(document, row, catalog, file);
  }
  if (row_has(row, "nodes")) {
    put(document, "cluster.nodes", tree_of(row["nodes"]));
    if (!job.cluster.degraded.empty()) {
      put(document, "cluster.degraded", {});  // it belongs to one size of cluster
    }
  }
  for (const std::string name : {"training", "serving"}) {
    for (const std::string& key : {name, "replanned_" + name}) {
      if (row_has(row, key)) {
        adopt_section(document, name, row[key], job);
      }
    }
  }
}

}  // namespace fabricsim
