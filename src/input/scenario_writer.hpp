#pragma once

#include <map>
#include <string>

#include "input/yaml/tree.hpp"
#include "scenario/scenario.hpp"

namespace fabricsim {

/// A description with every preset written out, which reads back as itself from any folder.
struct WrittenOut {
  Tree document;
  std::map<std::string, std::string> remarks;  ///< by dotted key: what a key that is left open stands for

  std::string yaml() const;
};

WrittenOut written_out(Scenario scenario);
WrittenOut written_out(Gpu gpu);

}  // namespace fabricsim
