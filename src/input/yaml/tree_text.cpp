#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <cctype>

#include "input/plain_text.hpp"
#include "input/yaml/tree_editing.hpp"

namespace fabricsim {
namespace tree_text {
namespace {

constexpr std::size_t line_width = 116;

std::string scalar(const std::string& text) {
  YAML::Emitter emitter;
  emitter << YAML::Flow << YAML::BeginSeq << text << YAML::EndSeq;  // quotes what a flow list could misread
  return {emitter.c_str() + 1, emitter.size() - 2};
}

std::string flow(const Tree& tree) {
  if (tree.kind == Tree::Kind::empty || tree.kind == Tree::Kind::scalar) {
    return tree.kind == Tree::Kind::empty ? "null" : scalar(tree.text);
  }
  const bool is_list = tree.kind == Tree::Kind::list;
  std::vector<std::string> items;
  items.reserve(tree.children.size());
  for (const Tree& child : tree.children) {
    items.push_back((is_list ? "" : scalar(child.name) + ": ") + flow(child));
  }
  return (is_list ? "[" : "{") + join(items, ", ") + (is_list ? "]" : "}");
}

/// The pieces on as few lines as hold them. Every line but the first starts with `margin`.
std::string filled(std::string text, const std::vector<std::string>& pieces, const std::string& margin) {
  std::size_t line_start = 0;
  for (const std::string& piece : pieces) {
    if (&piece != pieces.data() && text.size() - line_start + piece.size() >= line_width) {
      line_start = text.size() + 1;
      text.append("\n").append(margin);
    } else if (&piece != pieces.data()) {
      text += ' ';
    }
    text += piece;
  }
  return text;
}

std::string list_entry(const std::string& head, const Tree& list, const std::string& indent) {
  const auto is_large = [](const Tree& item) { return item.kind == Tree::Kind::list || item.children.size() > 2; };
  std::vector<std::string> items;
  items.reserve(list.children.size());
  if (std::ranges::any_of(list.children, is_large)) {
    for (const Tree& item : list.children) {
      items.push_back("\n" + indent + "  - " + flow(item));
    }
    return head + join(items, "");
  }
  for (const Tree& item : list.children) {
    items.push_back(flow(item) + (&item == &list.children.back() ? "" : ","));
  }
  return filled(head + " [", items, std::string(head.size() + 2, ' ')) + "]";
}

void write_entries(std::string& text, const Tree& mapping, const std::string& path, const std::string& indent,
                   const std::map<std::string, std::string>& remarks) {
  for (const Tree& entry : mapping.children) {
    const std::string key = path + lower_case(entry.name);
    const std::string head = indent + scalar(entry.name) + ":";
    const bool is_section = entry.kind == Tree::Kind::mapping && !entry.children.empty();
    if (entry.kind == Tree::Kind::list) {
      text += list_entry(head, entry, indent);
    } else {
      text += is_section ? head : head + " " + flow(entry);
    }
    text += remarks.contains(key) ? "  " + yaml_comment(remarks.at(key)) : "\n";
    if (is_section) {
      write_entries(text, entry, key + ".", indent + "  ", remarks);
    }
  }
}

}  // namespace
}  // namespace tree_text

std::string yaml_text(const Tree& document, const std::map<std::string, std::string>& remarks) {
  std::string text;
  tree_text::write_entries(text, document, "", "", remarks);
  return text;
}

std::string yaml_comment(std::string_view text, std::size_t hang) {
  // A line break in a user's text would end the comment.
  std::string plain(text);
  std::ranges::replace_if(
      plain, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
  const Words words = words_of(plain);
  return tree_text::filled(words.empty() ? "#" : "# ", {words.begin(), words.end()}, "# " + std::string(hang, ' ')) +
         "\n";
}

}  // namespace fabricsim
