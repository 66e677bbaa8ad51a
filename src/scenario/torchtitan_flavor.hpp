#pragma once

#include <string>

namespace fabricsim {

/// One of the models that torchtitan has built in.
struct TorchtitanFlavor {
  std::string family;  ///< `llama3`
  std::string size;    ///< `70B`
  bool in_toml = true;
  bool in_python = true;
};

}  // namespace fabricsim
