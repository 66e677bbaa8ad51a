#include "commands/common/provenance.hpp"

#include <algorithm>
#include <cctype>

#include "input/gpu_reader.hpp"
#include "input/scenario_writer.hpp"
#include "input/yaml/tree_editing.hpp"

namespace fabricsim {
namespace {

std::string quoted_for_shell(const std::string& word) {
  const auto is_plain = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           std::string_view("_-.,/:=+@%").find(letter) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) {
    return word;
  }
  std::string quoted = "'";
  for (const char letter : word) {
    quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  }
  return quoted + "'";
}

}  // namespace

std::string command_line(const std::vector<std::string>& words) {
  std::string line = "fabricsim";
  for (const std::string& word : words) {
    line += " " + quoted_for_shell(word);
  }
  return line;
}

Provenance provenance_of(const Invocation& invocation) {
  Provenance provenance{.version = "fabricsim " FABRICSIM_VERSION, .command = command_line(invocation.words)};
  const Catalog& catalog = invocation.catalog();
  for (const auto& [source, scenario] : invocation.scenarios()) {
    provenance.inputs.push_back({source,
                                 yaml_text(standalone_document(catalog, source, invocation.settings_of(source))),
                                 written_out(scenario).yaml()});
  }
  if (const std::string source = invocation.text("GPU"); !source.empty()) {
    provenance.inputs.push_back({source, "", written_out(read_gpu(catalog, source, invocation.settings())).yaml()});
  }
  return provenance;
}

}  // namespace fabricsim
