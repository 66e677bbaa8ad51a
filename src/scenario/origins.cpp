#include "scenario/origins.hpp"

#include "core/argument.hpp"

namespace fabricsim {

InputError locate(const InputError& error, const Origins& origins) {
  if (!error.location().file.empty() || is_argument(error.key())) {
    return error;
  }
  for (std::string_view key = error.key();;) {
    const auto found = origins.find(key);
    if (found != origins.end() && !found->second.in_catalog) {
      const Location& location = found->second.location;
      return {key.empty() ? Location{location.file} : location, error.key(), error.problem()};
    }
    if (key.empty()) {
      return error;
    }
    const std::size_t dot = key.rfind('.');
    key = key.substr(0, dot == std::string_view::npos ? 0 : dot);
  }
}

}  // namespace fabricsim
