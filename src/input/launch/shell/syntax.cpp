#include "input/launch/shell/syntax.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "core/error.hpp"
#include "core/text.hpp"

namespace fabricsim::launch::shell {
namespace {

constexpr std::size_t never = std::string_view::npos;

/// What closes the group that opens at `at`, inside one that `outer` closes; 0 if none opens.
char closer_at(std::string_view text, std::size_t at, char outer) {
  const char letter = text[at];
  const bool follows_dollar = at > 0 && text[at - 1] == '$';
  if (letter == '`' || letter == '"' || (letter == '\'' && outer != '"')) {
    return letter;
  }
  if (letter == '(' && (follows_dollar || outer != '"')) {
    return ')';
  }
  return letter == '{' && follows_dollar ? '}' : '\0';
}

class Lexer {
 public:
  Lexer(std::string_view script, const std::string& file) : text_(script), file_(file) {}

  std::vector<Command> commands() && {
    while (at_ < text_.size()) {
      step();
    }
    finish(End::line, 0);
    return std::move(commands_);
  }

 private:
  bool sees(std::string_view start) const { return text_.substr(at_).starts_with(start); }

  void move_to(std::size_t end) {
    end = std::min(end, text_.size());
    line_ += static_cast<int>(std::count(text_.begin() + at_, text_.begin() + end, '\n'));
    at_ = end;
  }

  void step() {
    static constexpr std::array<std::pair<std::string_view, End>, 9> ends{{{";;", End::case_arm},
                                                                           {"&&", End::and_then},
                                                                           {"||", End::or_else},
                                                                           {"|", End::pipe},
                                                                           {";", End::line},
                                                                           {"&", End::line},
                                                                           {"\n", End::line},
                                                                           {"(", End::open},
                                                                           {")", End::close}}};
    const auto* const end = std::ranges::find_if(ends, [&](const auto& one) { return sees(one.first); });
    const bool is_in_test = open_.is("[[") && open_.words.back() != "]]";
    if (sees(" ") || sees("\t")) {
      ++at_;
    } else if (sees("\\") && trimmed(text_.substr(at_ + 1, text_.find('\n', at_) - at_ - 1)).empty()) {
      move_to(std::min(text_.find('\n', at_), text_.size()) + 1);  // editors leave blanks after it
    } else if (sees("#")) {
      move_to(text_.find('\n', at_));
    } else if (end == ends.end() || sees("((") || sees("&>")) {
      add_word();
    } else if (is_in_test) {
      open_.words.emplace_back(end->first);
      move_to(at_ + end->first.size());
    } else {
      finish(end->second, end->first.size());
    }
  }

  std::size_t word_end() const {
    std::size_t end = at_;
    while (end < text_.size()) {
      const char letter = text_[end];
      const char before = end > at_ ? text_[end - 1] : ' ';
      const bool opens = letter == '(' ? end == at_ || std::string_view("=$<>").find(before) != never
                                       : closer_at(text_, end, ' ') != '\0';
      const bool redirects = letter == '&' && (end == at_ || before == '>' || before == '<');
      if (opens) {
        end = end_of_group(text_, end);
      } else if (text_.substr(end, 2) == "\\\n" ||
                 (!redirects && std::string_view(" \t\n;&|()").find(letter) != never)) {
        break;
      } else {
        end += letter == '\\' ? 2 : 1;
      }
    }
    if (end == never) {
      throw InputError({file_, line_}, "", "a quote or bracket opens here and is never closed; close it");
    }
    return std::min(end, text_.size());
  }

  void add_word() {
    static constexpr std::array keywords{"if", "then", "elif", "else", "fi", "while", "until",
                                         "do", "done", "esac", "{",    "}",  "!"};
    const std::size_t end = word_end();
    const std::string word(text_.substr(at_, end - at_));
    open_.line = open_.words.empty() ? line_ : open_.line;
    move_to(end);
    if (awaits_marker_ || (word.starts_with("<<") && !word.starts_with("<<<"))) {
      marker_ = word;
      std::erase_if(marker_, [](char letter) { return std::string_view("<-\"'\\").find(letter) != never; });
      awaits_marker_ = marker_.empty();
      reader_ = commands_.size();
      return;
    }
    if (word == "{" && open_.is("function")) {
      finish(End::line, 0);
    }
    open_.words.push_back(word);
    const bool is_keyword = open_.words.size() == 1 && std::ranges::find(keywords, word) != keywords.end();
    if (is_keyword || (open_.is("case") && word == "in")) {
      finish(End::line, 0);
    }
  }

  void finish(End end, std::size_t length) {
    const bool ends_line = length == 1 && sees("\n");
    if (!open_.words.empty() || end != End::line) {
      open_.end = end;
      commands_.push_back(std::move(open_));
    }
    open_ = {.line = line_};
    move_to(at_ + length);
    while (ends_line && !marker_.empty() && at_ < text_.size() && reader_ < commands_.size()) {
      const std::string_view line = text_.substr(at_, text_.find('\n', at_) - at_);
      move_to(at_ + line.size() + 1);
      if (trimmed(line) == marker_) {
        marker_.clear();
      } else {
        commands_[reader_].document.append(line).append("\n");
      }
    }
  }

  std::string_view text_;
  const std::string& file_;
  std::size_t at_ = 0;
  int line_ = 1;
  Command open_;
  std::vector<Command> commands_;
  std::string marker_;      ///< that ends the here-document which starts on the next line
  std::size_t reader_ = 0;  ///< the command that gets it
  bool awaits_marker_ = false;
};

}  // namespace

std::vector<Command> commands_of(std::string_view script, const std::string& file) {
  return Lexer(script, file).commands();
}

std::size_t end_of_group(std::string_view text, std::size_t start) {
  std::string closers;
  for (std::size_t at = text[start] == '$' ? start + 1 : start; at < text.size(); ++at) {
    const char outer = closers.empty() ? ' ' : closers.back();
    if (!closers.empty() && text[at] == outer) {
      closers.pop_back();
      if (closers.empty()) {
        return at + 1;
      }
    } else if (outer == '\'') {
      continue;
    } else if (text[at] == '\\') {
      ++at;
    } else if (outer == ')' && text[at] == '#' && std::isspace(static_cast<unsigned char>(text[at - 1])) != 0) {
      at = std::min(text.find('\n', at), text.size());
    } else if (const char closer = closer_at(text, at, outer); closer != '\0') {
      closers += closer;
    }
  }
  return never;
}

std::size_t name_length(std::string_view text) {
  const auto* const end = std::ranges::find_if(
      text, [](char letter) { return letter != '_' && std::isalnum(static_cast<unsigned char>(letter)) == 0; });
  return end - text.begin();
}

}  // namespace fabricsim::launch::shell
