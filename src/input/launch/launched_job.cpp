#include "input/launch/launched_job.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace fabricsim::launch {

void LaunchedJob::set(std::string_view key, Tree value) {
  Tree* place = &keys;
  for (const std::string& name : split(key, '.')) {
    const auto found = std::ranges::find(place->children, name, &Tree::name);
    place = found != place->children.end()
                ? &*found
                : &place->children.emplace_back(
                      Tree{.kind = Tree::Kind::mapping, .name = name, .location = value.location});
  }
  value.name = place->name;
  *place = std::move(value);
}

void LaunchedJob::set(std::string_view key, const std::string& text, const Location& location) {
  set(key, Tree{.kind = Tree::Kind::scalar, .text = text, .location = location});
}

void LaunchedJob::set(std::string_view key, Count number, const Location& location) {
  set(key, std::to_string(number), location);
}

void LaunchedJob::copy(std::string_view key, ToolSettings& settings, const std::string& name) {
  copy_unless(-1, key, settings, name);
}

void LaunchedJob::copy_unless(Count usual, std::string_view key, ToolSettings& settings, const std::string& name) {
  if (const Count value = settings.count(name).value_or(usual); value != usual) {
    set(key, value, settings.location(name));
  }
}

void LaunchedJob::turn_gradients(bool in_fp32, std::string_view wide) {
  if (wide != "bf16" && wide != "fp16") {
    return;
  }
  switches.push_back({"memory.fp32_gradients", {in_fp32 ? "always" : "never"}});
  if (in_fp32 == (wide == "bf16")) {
    switches.back().values.emplace_back("with-bf16");
  }
}

Tree list_tree(const std::vector<std::string>& items) {
  Tree list{.kind = Tree::Kind::list};
  for (const std::string& item : items) {
    list.children.push_back({.kind = Tree::Kind::scalar, .text = item});
  }
  return list;
}

}  // namespace fabricsim::launch
