#pragma once

#include <stdexcept>
#include <string>

namespace fabricsim {

/// Where a value was written. `file` may also be a flag, such as `--set`; `line` counts from 1, and 0 is unknown.
struct Location {
  std::string file;
  int line = 0;
};

/// Something that the user can fix: exit status 2. Reads `file:line: key: problem`, and the problem ends with its fix.
/// Code that knows only the dotted key throws with that; the command then looks up where the key was written.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& problem);
  InputError(const std::string& key, const std::string& problem);
  InputError(Location location, std::string key, std::string problem);

  const Location& location() const { return location_; }
  const std::string& key() const { return key_; }
  const std::string& problem() const { return problem_; }

 private:
  Location location_;
  std::string key_;
  std::string problem_;
};

/// All that was written is sound, but a key that it needs is not there.
class MissingKey : public InputError {
 public:
  explicit MissingKey(const InputError& error) : InputError(error) {}
};

/// The input is sound, but past one of the limits. A search goes on without a candidate that throws it.
class LimitError : public InputError {
 public:
  using InputError::InputError;
};

}  // namespace fabricsim
