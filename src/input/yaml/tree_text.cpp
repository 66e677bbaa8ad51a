#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <cctype>

#include "input/plain_text.hpp"
#include "input/yaml/tree_editing.hpp"

namespace fabricsim {
namespace tree_text {
namespace {

using Remarks = std::map<std::string, std::string>;

/// A line break in a user's text would end a comment.
std::string on_one_line(std::string_view text) {
  std::string plain(text);
  std::ranges::replace_if(
      plain, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
  return plain;
}

/// Few and small enough to share a line.
bool is_short(const Tree& list) {
  const auto is_large = [](const Tree& item) { return item.kind == Tree::Kind::list || item.children.size() > 2; };
  return std::ranges::none_of(list.children, is_large);
}

/// Sections are blocks. Whatever a list holds stands on one line.
void emit(YAML::Emitter& yaml, const Tree& tree, bool is_in_list, const std::string& path, const Remarks& remarks) {
  if (tree.kind == Tree::Kind::empty) {
    yaml << YAML::Null;
  } else if (tree.kind == Tree::Kind::scalar) {
    yaml << tree.text;
  } else if (tree.kind == Tree::Kind::list) {
    yaml << (is_in_list || is_short(tree) ? YAML::Flow : YAML::Block) << YAML::BeginSeq;
    for (const Tree& item : tree.children) {
      emit(yaml, item, true, path, {});
    }
    yaml << YAML::EndSeq;
  } else {
    yaml << (is_in_list || tree.children.empty() ? YAML::Flow : YAML::Block) << YAML::BeginMap;
    for (const Tree& entry : tree.children) {
      const std::string key = path + lower_case(entry.name);
      const auto remark = remarks.find(key);
      const bool is_block = entry.kind == Tree::Kind::list ? !is_short(entry) : !entry.children.empty();
      yaml << entry.name;
      if (remark != remarks.end() && is_block) {
        yaml << YAML::Comment(on_one_line(remark->second));
      }
      emit(yaml, entry, is_in_list, key + ".", remarks);
      if (remark != remarks.end() && !is_block) {
        yaml << YAML::Comment(on_one_line(remark->second));
      }
    }
    yaml << YAML::EndMap;
  }
}

}  // namespace
}  // namespace tree_text

std::string yaml_text(const Tree& document, const std::map<std::string, std::string>& remarks) {
  if (document.children.empty()) {
    return {};
  }
  YAML::Emitter yaml;
  yaml.SetNullFormat(YAML::LowerNull);
  tree_text::emit(yaml, document, false, "", remarks);
  return std::string(yaml.c_str()) + "\n";
}

std::string flow_text(const Tree& value) {
  YAML::Emitter yaml;
  yaml.SetNullFormat(YAML::LowerNull);
  tree_text::emit(yaml, value, true, "", {});
  return yaml.c_str();
}

std::string yaml_comment(std::string_view text, std::size_t hang) {
  constexpr std::size_t line_width = 116;
  const std::string plain = tree_text::on_one_line(text);
  std::string comment;
  std::string line = "#";
  for (const std::string_view word : words_of(plain)) {
    if (line.size() > 1 && line.size() + word.size() >= line_width) {
      comment += line + "\n";
      line = "#" + std::string(hang, ' ');
    }
    line.append(" ").append(word);
  }
  return comment + line + "\n";
}

}  // namespace fabricsim
