#pragma once

#include <string>
#include <string_view>
#include <vector>

// A shell script as a flat list of commands.
namespace fabricsim::launch::shell {

/// What follows a command.
enum class End { line, and_then, or_else, pipe, open, close, case_arm };

/// A keyword such as `if`, `then` or `{` is a command of its own.
struct Command {
  std::vector<std::string> words;  ///< as written, with their quotes; `NAME=(a b)` is one
  std::string document;            ///< of its `<<`
  End end = End::line;
  int line = 0;

  bool is(std::string_view word) const { return !words.empty() && words.front() == word; }
};

/// Throws an InputError, with its line, for a quote or bracket that is never closed.
std::vector<Command> commands_of(std::string_view script, const std::string& file);

/// One past the end of what opens at `start`: a quote, `(`, `$(` or `${`. It is `npos` if that is never closed.
std::size_t end_of_group(std::string_view text, std::size_t start);

/// How much of the text's start is a variable's name.
std::size_t name_length(std::string_view text);

}  // namespace fabricsim::launch::shell
