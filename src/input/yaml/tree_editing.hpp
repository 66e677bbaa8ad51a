#pragma once

#include <map>
#include <string>
#include <vector>

#include "input/scenario_reader.hpp"

// Builds and prints the short documents that `import` and `calibrate` give back.
namespace fabricsim {

Tree scalar_tree(std::string text);

/// Writes `value` at the dotted key, so that reading the result equals reading the document and then that `--set`.
/// A preset's name on the way becomes the `base` of a mapping.
void put(Tree& document, std::string_view dotted_key, Tree value);
void put(Tree& document, const Setting& setting);

/// The document that `source` names, with the settings in it and its paths made absolute, so that it can be saved
/// anywhere, even over its source.
Tree standalone_document(const Catalog& catalog, const std::string& source, const std::vector<Setting>& settings);

/// YAML in block style, with lists on few lines. `remarks` are comments for the ends of lines, by dotted key.
std::string yaml_text(const Tree& document, const std::map<std::string, std::string>& remarks = {});

/// YAML on one line.
std::string flow_text(const Tree& value);

/// The text as comment lines of a readable width. Later lines are indented by `hang`.
std::string yaml_comment(std::string_view text, std::size_t hang = 0);

}  // namespace fabricsim
