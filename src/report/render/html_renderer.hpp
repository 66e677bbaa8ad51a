#pragma once

#include <string>
#include <vector>

#include "report/report.hpp"

namespace fabricsim {

/// What a reader needs to get the same answer.
struct Provenance {
  struct Input {
    std::string name;
    std::string brief;     ///< YAML that names presets; may be empty
    std::string complete;  ///< YAML that needs no catalog
  };

  std::string version;
  std::string command;
  std::vector<Input> inputs;
  std::vector<std::pair<std::string, std::string>> sources;  ///< each preset, and what its file says of it
};

/// One page with no script, which loads nothing: the answer, its cautions, the charts, the tables, the provenance.
std::string render_html(const Report& report, const Provenance& provenance);

}  // namespace fabricsim
