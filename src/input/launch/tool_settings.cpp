#include "input/launch/tool_settings.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <cmath>

#include "core/format.hpp"
#include "core/text.hpp"
#include "input/plain_text.hpp"

namespace fabricsim::launch {
namespace {

bool matches_any(const std::string& text, std::string_view patterns) {
  return std::ranges::any_of(words_of(patterns), [&](std::string_view pattern) {
    return fnmatch(std::string(pattern).c_str(), text.c_str(), 0) == 0;
  });
}

/// Cut short, and without control characters.
std::string printable(std::string_view text) {
  const std::string quoted = in_quotes(text);
  return quoted.substr(1, quoted.size() - 2);
}

bool is_off(const ToolSetting& setting) {
  const std::string value = lower_case(join(setting.values, " "));
  return value.empty() || value == "false" || value == "none" || number_in(value) == 0.0;
}

void add_leaves(const Tree& tree, std::vector<std::string>& values) {
  if (tree.kind == Tree::Kind::scalar) {
    values.push_back(tree.text);
  }
  for (const Tree& child : tree.children) {
    add_leaves(child, values);
  }
}

}  // namespace

void ToolSettings::put_all(const Tree& tree, const std::string& name) {
  if (tree.kind != Tree::Kind::mapping) {
    ToolSetting setting{.spelling = name, .line = tree.location.line};
    add_leaves(tree, setting.values);
    put(name, std::move(setting));
    return;
  }
  for (const Tree& child : tree.children) {
    put_all(child, (name.empty() ? "" : name + ".") + lower_case(child.name));
  }
}

void ToolSettings::rename(const std::string& other, const std::string& name) {
  auto moved = settings_.extract(other);
  const auto taken = settings_.find(name);
  if (moved && (taken == settings_.end() || taken->second.values.empty())) {
    put(name, std::move(moved.mapped()));
  }
}

std::vector<std::string> ToolSettings::list(const std::string& name) {
  asked_.insert(name);
  const auto found = settings_.find(name);
  return found == settings_.end() || found->second.is_unresolved ? std::vector<std::string>{} : found->second.values;
}

std::string ToolSettings::text(const std::string& name, const std::string& usual) {
  return has(name) ? join(list(name), " ") : usual;
}

std::string ToolSettings::choice(const std::string& name, std::string_view choices) {
  const std::vector<std::string> known = split(choices, ' ');
  std::string value = lower_case(text(name, known.front()));
  if (std::ranges::count(known, value) == 0) {
    refuse(name, in_quotes(text(name)) + " is not known; " + suggestion(value, known));
  }
  return value;
}

bool ToolSettings::flag(const std::string& name, bool usual) {
  // A flag on a command line takes no value, so what follows it is something else.
  if (const auto found = settings_.find(name);
      found != settings_.end() && found->second.is_unresolved && found->second.spelling.starts_with("--")) {
    asked_.insert(name);
    return !found->second.spelling.starts_with("--no-") && !found->second.spelling.starts_with("--disable-");
  }
  const std::string value = lower_case(text(name, usual ? "true" : "false"));
  if (value != "true" && value != "false" && value != "1" && value != "0") {
    refuse(name, in_quotes(text(name)) + " is neither true nor false; write one of those");
  }
  return value == "true" || value == "1";
}

std::optional<double> ToolSettings::number(const std::string& name) {
  std::string value = text(name, "-1");
  std::erase(value, '_');
  if (value != "-1" && !number_in(value)) {
    refuse(name, in_quotes(text(name)) + " is not a number from 0 up; write one, in digits");
  }
  return number_in(value);
}

std::optional<Count> ToolSettings::count(const std::string& name, Count least) {
  constexpr Count most = Count{1} << 30;  // so that any two can be multiplied
  const std::optional<double> value = number(name);
  if (!value) {
    return std::nullopt;
  }
  if (*value != std::floor(*value) || *value < static_cast<double>(least) || *value > most) {
    refuse(name, fmt::format("{} is not a whole number from {} to {}; write one", in_quotes(text(name)), least,
                             with_commas(most)));
  }
  return static_cast<Count>(*value);
}

Location ToolSettings::location(const std::string& name) const {
  return {file_, mentions(name) ? settings_.at(name).line : 0};
}

void ToolSettings::refuse(const std::string& name, const std::string& problem) const {
  throw InputError(location(name), mentions(name) ? settings_.at(name).spelling : name, problem);
}

std::string ToolSettings::quoted(const std::string& name) const {
  const ToolSetting& setting = settings_.at(name);
  const std::string value = join(setting.values, " ");
  const bool is_flag = setting.spelling.starts_with("--");
  const bool is_bare = is_flag && (value == "true" || value == "false");
  return printable(setting.spelling) + (is_bare ? "" : (is_flag ? " " : ": ") + printable(value));
}

std::vector<std::string> ToolSettings::unresolved() const {
  std::vector<std::string> found;
  for (const auto& [name, setting] : settings_) {
    if (setting.is_unresolved && asked_.contains(name)) {
      found.push_back(fmt::format("{} on line {}", quoted(name), setting.line));
    }
  }
  return found;
}

std::vector<std::string> ToolSettings::unread(std::string_view among, std::string_view except) const {
  std::vector<std::string> found;
  for (const auto& [name, setting] : settings_) {
    const bool turns_off = setting.spelling.starts_with("--") && setting.values == std::vector<std::string>{"false"};
    if (!asked_.contains(name) && (turns_off || !is_off(setting)) && matches_any(name, among) &&
        !matches_any(name, except) && !matches_any(name + "=" + lower_case(join(setting.values, ",")), except)) {
      found.push_back(quoted(name));
    }
  }
  return found;
}

}  // namespace fabricsim::launch
