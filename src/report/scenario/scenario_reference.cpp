#include "report/scenario/scenario_reference.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace fabricsim {
namespace {

constexpr std::string_view reference_opening =
    R"(<!-- Made by `fabricsim schema --markdown` from src/scenario/keys/*_keys.cpp. Edit those, and make it again. -->
# Scenario reference

A scenario is a YAML file that holds a cluster and what runs on it. Nearly every key has a default, so this is a job:

```yaml
cluster: {node: dgx-h100, nodes: 4}
model: llama-3-8b
training: {global_batch: 128}
```

| To | Write |
|---|---|
| Use a preset or another file | Its name or path in place of the mapping: `gpu: h200`, `node: my-server.yaml`. A path is relative to the file that holds it. |
| Change part of one | `node: {base: dgx-h100, nics: 4}` |
| Change a key for one run | `--set cluster.node.gpu=h800-sxm`; an item of a list by its index, `--set cluster.degraded.0.speed=0.5` |
| Take a value away | `null` |
| Give a quantity | A number and its unit: `1 GiB`, `1 GB`, `400 Gb/s`, `50 GB/s`, `2 ms`, `30 d`, `700 W`. `Gb` is not `GB`, and `GiB` is not `GB`. |
| Give a large whole number | `1_024`, `1e12`, `15T` |
| Give indices | `0-3,8,16` |

Link speeds are for one direction, except where a key says that it sums both. These list the presets, and print a scenario with
every default filled in:

```sh
fabricsim presets
fabricsim show llama-3-70b
```
)";

std::string section_link(const std::string& path) {
  std::string anchor = lower_case(path);
  std::erase(anchor, '.');
  return fmt::format("[mapping](#{})", anchor);
}

std::string choice_list(const std::vector<std::string>& choices) { return "`" + join(choices, "`, `") + "`"; }

std::string value_in_words(const KeyOutline& key) {
  switch (key.kind) {
    case Slot::Kind::choice:
      return choice_list(key.choices);
    case Slot::Kind::list:
      return "list, each: " + value_in_words(key.inner.front());
    case Slot::Kind::map:
      return fmt::format("by {}: {}", key.choices.empty() ? "name" : choice_list(key.choices),
                         value_in_words(key.inner.front()));
    case Slot::Kind::section:
      return section_link(key.same_as.empty() ? key.path : key.same_as) +
             (key.catalog.empty() ? "" : fmt::format(", or a preset of `{}`", key.catalog));
    default:
      return key.range.empty() ? key.type : key.type + ", " + key.range;
  }
}

std::string table_cell(const std::string& text) { return join(split(text, '|'), "\\|"); }

void add_sections(const KeyOutline& key, int depth, std::string& page) {
  if (!key.same_as.empty()) {
    return;
  }
  if (key.kind == Slot::Kind::section) {
    page += key.path.empty() ? "\n## The top level\n" : fmt::format("\n{} `{}`\n", depth > 1 ? "###" : "##", key.path);
    page += "\n| Key | Meaning | Value | Default |\n|---|---|---|---|\n";
    for (const KeyOutline& inner : key.inner) {
      page += fmt::format("| `{}` | {} | {} | {} |\n", inner.name, table_cell(inner.help), value_in_words(inner),
                          inner.is_required ? "required" : table_cell(inner.by_default));
    }
  }
  for (const KeyOutline& inner : key.inner) {
    add_sections(inner, depth + (key.kind == Slot::Kind::section ? 1 : 0), page);
  }
}

}  // namespace

std::string scenario_reference(const KeyOutline& scenario) {
  std::string page(reference_opening);
  add_sections(scenario, 0, page);
  return page;
}

}  // namespace fabricsim
