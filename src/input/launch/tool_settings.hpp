#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/quantity.hpp"
#include "input/yaml/tree.hpp"

namespace fabricsim::launch {

struct ToolSetting {
  std::vector<std::string> values;  ///< none for a null
  std::string spelling;             ///< of its name, as the file has it
  int line = 0;
  bool is_unresolved = false;  ///< only a run can know its value, and `values` says what that depends on
};

/// Another tool's settings by name. It remembers which were asked for, so that the rest can be reported.
/// One that is null or unresolved reads as absent. A value of the wrong kind throws, with its line.
class ToolSettings {
 public:
  explicit ToolSettings(std::string file) : file_(std::move(file)) {}

  /// A later setting of a name replaces the earlier one.
  void put(const std::string& name, ToolSetting setting) { settings_[name] = std::move(setting); }
  /// Adds the leaves of a document under their dotted names. A list's values are those of one setting.
  void put_all(const Tree& tree, const std::string& name = "");
  /// The setting of an older or another name now goes by `name`, unless that has one already.
  void rename(const std::string& other, const std::string& name);
  std::map<std::string, ToolSetting>& all() { return settings_; }

  bool mentions(const std::string& name) const { return settings_.contains(name); }
  std::vector<std::string> list(const std::string& name);
  bool has(const std::string& name) { return !list(name).empty(); }
  std::string text(const std::string& name, const std::string& usual = "");
  /// One of the words in `choices`, in lower case. The first is the default.
  std::string choice(const std::string& name, std::string_view choices);
  bool flag(const std::string& name, bool usual = false);
  std::optional<double> number(const std::string& name);
  /// -1, with which tools leave a number open, reads as absent.
  std::optional<Count> count(const std::string& name, Count least = 0);
  /// A count from 1, which is 1 by default.
  Count degree(const std::string& name) { return count(name, 1).value_or(1); }

  Location location(const std::string& name) const;
  [[noreturn]] void refuse(const std::string& name, const std::string& problem) const;
  /// "--name value", as the file has it.
  std::string quoted(const std::string& name) const;

  /// Those asked for that only a run can know.
  std::vector<std::string> unresolved() const;
  /// The settings that nobody asked for, and that are not off. Each argument holds patterns between spaces, which may
  /// have a `*`. A setting is listed if its name matches one of `among`, and neither its name nor `name=value` one of
  /// `except`.
  std::vector<std::string> unread(std::string_view among, std::string_view except) const;

 private:
  std::string file_;
  std::map<std::string, ToolSetting> settings_;
  std::set<std::string> asked_;
};

}  // namespace fabricsim::launch
