#include "input/yaml/text_editing.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "input/plain_text.hpp"
#include "input/yaml/tree_editing.hpp"

namespace fabricsim {
namespace text_editing {
namespace {

constexpr std::size_t widest_flow_line = 100;

/// Copies a text's lines, counted from 0, and rewrites those of the entries that differ.
class Splicer {
 public:
  explicit Splicer(std::string_view text) {
    LineReader reader(text);
    while (const auto line = reader.next()) {
      lines_.push_back(*line);
    }
  }

  /// Empty if the text is not in block style.
  std::string spliced(const Tree& before, const Tree& after) && {
    if (is_block(before, 0, lines_.size())) {
      write_mapping(before, after, 0, lines_.size());
    }
    return std::move(text_);
  }

 private:
  static std::size_t line_of(const Tree& entry) { return static_cast<std::size_t>(entry.location.line) - 1; }

  /// Each entry starts a line of its own, between those two.
  bool is_block(const Tree& mapping, std::size_t first, std::size_t end) const {
    for (const Tree& entry : mapping.children) {
      const std::size_t line = line_of(entry);
      if (line < first || line >= end || !trimmed(lines_[line]).starts_with(entry.name)) {
        return false;
      }
      first = line + 1;
    }
    return mapping.kind == Tree::Kind::mapping && !mapping.children.empty();
  }

  /// Leaves out the blank lines and comments at the end, which belong to what follows.
  std::size_t end_of_value(std::size_t first, std::size_t end) const {
    while (end > first + 1 && (trimmed(lines_[end - 1]).empty() || trimmed(lines_[end - 1]).starts_with('#'))) {
      --end;
    }
    return end;
  }

  void copy(std::size_t first, std::size_t end) {
    for (; first < end; ++first) {
      text_.append(lines_[first]).append("\n");
    }
  }

  void write_anew(const Tree& entry, const std::string& indent) {
    const std::string block = yaml_text({.kind = Tree::Kind::mapping, .children = {entry}});
    LineReader reader(block);
    while (const auto line = reader.next()) {
      text_.append(indent).append(*line).append("\n");
    }
  }

  void write_entry(const Tree& before, const Tree& after, std::size_t end, const std::string& indent) {
    const std::size_t first = line_of(before);
    if (same_values(before, after)) {
      copy(first, end);
      return;
    }
    if (after.kind == Tree::Kind::mapping && !after.children.empty() && is_block(before, first + 1, end)) {
      copy(first, first + 1);
      write_mapping(before, after, first + 1, end);
      return;
    }
    const std::string flow = indent + before.name + ": " + flow_text(after);
    if (!after.children.empty() && (end > first + 1 || flow.size() > widest_flow_line)) {
      write_anew(after, indent);
      return;
    }
    const std::string_view line = lines_[first];
    const std::size_t comment = line.find(" #");
    const bool has_comment = comment != std::string_view::npos && comment < line.find_first_of("\"'");
    text_.append(flow).append(has_comment ? line.substr(line.find_last_not_of(' ', comment) + 1) : "").append("\n");
  }

  void write_mapping(const Tree& before, const Tree& after, std::size_t first, std::size_t end) {
    const std::string indent(lines_[line_of(before.children.front())].find_first_not_of(' '), ' ');
    for (std::size_t index = 0; index < before.children.size(); ++index) {
      const Tree& entry = before.children[index];
      copy(first, line_of(entry));
      first =
          end_of_value(line_of(entry), index + 1 < before.children.size() ? line_of(before.children[index + 1]) : end);
      if (const Tree* edited = after.find(entry.name)) {
        write_entry(entry, *edited, first, indent);
      }
    }
    for (const Tree& entry : after.children) {
      if (before.find(entry.name) == nullptr) {
        write_anew(entry, indent);
      }
    }
    copy(first, end);
  }

  std::vector<std::string_view> lines_;
  std::string text_;
};

}  // namespace
}  // namespace text_editing

bool same_values(const Tree& a, const Tree& b) {
  if (a.kind != b.kind || a.kind == Tree::Kind::scalar) {
    return a.kind == b.kind && a.text == b.text;
  }
  if (a.kind == Tree::Kind::list) {
    return std::ranges::equal(a.children, b.children, same_values);
  }
  return a.children.size() == b.children.size() && std::ranges::all_of(a.children, [&](const Tree& entry) {
           const Tree* other = b.find(entry.name);
           return other != nullptr && same_values(entry, *other);
         });
}

void remove_key(Tree& document, std::string_view dotted_key) {
  const std::size_t dot = dotted_key.find('.');
  const auto entry = std::ranges::find_if(
      document.children, [&](const Tree& child) { return same_name(child.name, dotted_key.substr(0, dot)); });
  if (entry == document.children.end() || (dot != std::string_view::npos && entry->kind != Tree::Kind::mapping)) {
    return;
  }
  if (dot != std::string_view::npos) {
    remove_key(*entry, dotted_key.substr(dot + 1));
  }
  if (dot == std::string_view::npos || entry->children.empty()) {
    document.children.erase(entry);
  } else if (const Tree* base = entry->find("base"); base != nullptr && entry->children.size() == 1) {
    *entry = Tree{.kind = Tree::Kind::scalar, .name = entry->name, .text = base->text};
  }
}

std::string edited_text(std::string_view text, const Tree& edited) {
  const Tree before = parse_yaml(text, "");
  if (same_values(before, edited)) {
    return std::string(text);
  }
  const std::string spliced = text_editing::Splicer(text).spliced(before, edited);
  try {
    return same_values(parse_yaml(spliced, ""), edited) ? spliced : yaml_text(edited);
  } catch (const InputError&) {
    return yaml_text(edited);  // an alias has lost its anchor
  }
}

}  // namespace fabricsim
