#include "input/scenario_writer.hpp"

#include <algorithm>
#include <filesystem>

#include "input/yaml/tree_editing.hpp"
#include "scenario/key_range.hpp"
#include "scenario/keys/gpu_keys.hpp"

namespace fabricsim {
namespace {

class KeyWriter {
 public:
  WrittenOut write(const Keys& keys) && {
    written_.document = section(keys, {});
    return std::move(written_);
  }

 private:
  struct Context {
    std::string prefix;
    bool is_over_preset = false;  ///< reading starts from a default preset, so what is empty must say so
    bool is_in_list = false;
  };

  /// `training` is refused where there is no model to train.
  static bool is_unused(const Key& key, const Keys& keys) {
    return key.name == "training" && std::ranges::any_of(keys, [](const Key& one) {
             return one.slot->is_set() ? one.name == "serving" : one.name == "model";
           });
  }

  Tree section(const Keys& keys, const Context& context) {
    Tree mapping{.kind = Tree::Kind::mapping};
    for (const Key& key : keys) {
      const std::string path = context.prefix + std::string(key.name);
      std::optional<Tree> entry;
      if (key.slot->is_set() && !is_unused(key, keys)) {
        entry = value(key, *key.slot,
                      {path + ".", context.is_over_preset || !key.default_preset.empty(), context.is_in_list});
      } else if (key.slot->is_scalar() &&
                 (context.is_over_preset || (!context.is_in_list && !key.default_text.empty()))) {
        entry = Tree{};
        if (!key.default_text.empty()) {
          written_.remarks[path] = key.default_text;
        }
      }
      if (entry) {
        entry->name = key.name;
        mapping.children.push_back(std::move(*entry));
      }
    }
    return mapping;
  }

  /// Nothing for a value that reading nothing gives, and that could not be written.
  std::optional<Tree> value(const Key& key, Slot& slot, const Context& context) {
    if (slot.is_scalar()) {
      const std::string text = slot.print();
      if (!is_in_range(key, slot) || (text.empty() && !context.is_over_preset)) {
        return std::nullopt;
      }
      return scalar_tree(slot.kind() == Slot::Kind::path ? std::filesystem::absolute(text).string() : text);
    }
    if (slot.kind() == Slot::Kind::section) {
      return section(slot.keys(), context);
    }
    Tree tree{.kind = slot.kind() == Slot::Kind::list ? Tree::Kind::list : Tree::Kind::mapping};
    for (std::size_t index = 0; index < slot.size(); ++index) {
      tree.children.push_back(
          value(key, *slot.item(index), {context.prefix + std::to_string(index) + ".", false, true}).value_or(Tree{}));
    }
    for (const std::string& name : slot.names()) {
      if (std::optional<Tree> entry = value(
              key, *slot.entry(name), {context.prefix + name + ".", context.is_over_preset, context.is_in_list})) {
        entry->name = name;
        tree.children.push_back(std::move(*entry));
      }
    }
    if (!tree.children.empty()) {
      return tree;
    }
    return context.is_over_preset ? std::optional(Tree{}) : std::nullopt;
  }

  WrittenOut written_;
};

}  // namespace

std::string WrittenOut::yaml() const { return yaml_text(document, remarks); }

WrittenOut written_out(Scenario scenario) {
  Keys keys = keys_of(scenario);
  // With its catalog of links the cluster takes hundreds of lines, which would bury the rest.
  std::stable_partition(keys.begin(), keys.end(), [](const Key& key) { return key.name != "cluster"; });
  return KeyWriter().write(keys);
}

WrittenOut written_out(Gpu gpu) { return KeyWriter().write(keys_of(gpu)); }

}  // namespace fabricsim
