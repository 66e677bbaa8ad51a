// Which of a script's commands run: its conditions, loops and functions.
#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "input/launch/shell/script.hpp"

namespace fabricsim::launch::shell {
namespace {

bool ends_construct(const Command& command) {
  static constexpr std::array keywords{"then", "elif", "else", "fi", "do", "done", "esac", "}"};
  return std::ranges::any_of(keywords, [&](const char* keyword) { return command.is(keyword); });
}

bool may_shape_job(const Command& command) {
  return !command.is("echo") && !command.is("[") && !command.is("[[") &&
         std::ranges::any_of(command.words, [](const std::string& word) {
           const std::string rest = word.substr(name_length(word));
           return rest.starts_with('=') || rest.starts_with("+=") || rest.starts_with("--");
         });
}

}  // namespace

bool Script::Cursor::takes(std::string_view keyword) {
  const bool found = !at_end() && commands[at].is(keyword);
  at += found ? 1 : 0;
  return found;
}

bool Script::run_list(Cursor& cursor, bool runs) {
  if (++depth_ > limits::script_depth) {
    throw InputError(fmt::format("blocks and calls nest more than {} deep; import the run's log in its place",
                                 limits::script_depth));
  }
  bool status = true;
  End before = End::line;
  while (!cursor.at_end() && !ends_construct(cursor.commands[cursor.at]) && before != End::case_arm) {
    const bool is_reached = runs && before != (status ? End::or_else : End::and_then);
    const bool negates = cursor.takes("!");
    if (!cursor.at_end()) {
      const bool outcome = run_statement(cursor, is_reached) != negates;
      status = is_reached ? outcome : status;
    }
    before = cursor.commands[cursor.at - 1].end;
  }
  --depth_;
  return status;
}

bool Script::run_statement(Cursor& cursor, bool runs) {
  const Command& head = cursor.commands[cursor.at++];
  line_ = inner_scripts_ == 0 ? head.line : line_;
  for (const std::string& word : head.words) {
    variables.spend(word.size());
  }
  variables.spend(head.document.size());
  if (head.is("if")) {
    run_if(cursor, runs);
  } else if (head.is("case")) {
    run_case(cursor, head, runs);
  } else if (head.is("for") || head.is("while") || head.is("until")) {
    run_loop(cursor, head, runs);
  } else if (head.is("function") || (head.words.size() == 1 && head.end == End::open)) {
    define(cursor, head);
  } else if (head.is("{")) {
    run_list(cursor, runs);
    cursor.takes("}");
  } else if (runs && !head.words.empty()) {
    return run_command(head);
  }
  return true;
}

void Script::doubt_choice(const Cursor& cursor, std::size_t first, const std::string& cause) {
  const auto start = cursor.commands.begin();
  if (!cause.empty() && std::any_of(start + static_cast<std::ptrdiff_t>(first),
                                    start + static_cast<std::ptrdiff_t>(cursor.at), may_shape_job)) {
    line_ = inner_scripts_ == 0 ? cursor.commands[first - 1].line : line_;
    doubt(fmt::format("tests {}, so its branch is a guess", in_quotes(cause)));
  }
}

void Script::run_if(Cursor& cursor, bool runs) {
  const std::size_t first = cursor.at;
  std::string cause;
  do {
    untestable_.clear();
    const bool is_taken = run_list(cursor, runs) && runs;
    cause = cause.empty() ? untestable_ : cause;
    cursor.takes("then");
    run_list(cursor, is_taken);
    runs = runs && !is_taken;
  } while (cursor.takes("elif"));
  if (cursor.takes("else")) {
    run_list(cursor, runs);
  }
  cursor.takes("fi");
  doubt_choice(cursor, first, cause);
}

void Script::run_case(Cursor& cursor, const Command& head, bool runs) {
  const std::size_t first = cursor.at;
  const std::string subject = runs && head.words.size() > 1 ? variables.text(head.words[1]) : "";
  bool matches = false;
  while (!cursor.at_end() && !cursor.takes("esac")) {
    const Command& pattern = cursor.commands[cursor.at++];
    matches = matches || (runs && !pattern.words.empty() && holds({subject, "==", variables.text(pattern.words[0])}));
    if (pattern.end == End::close) {
      run_list(cursor, matches);
      runs = runs && !matches;
      matches = false;
    }
  }
  doubt_choice(cursor, first, is_unknown(subject) ? as_written(subject) : "");
}

void Script::run_loop(Cursor& cursor, const Command& head, bool runs) {
  if (!head.is("for")) {
    runs = run_list(cursor, runs) == head.is("while") && runs;
  } else if (runs && head.words.size() > 3) {
    const Fields first = variables.fields(head.words[3]);
    variables.values[head.words[1]] = {first.empty() ? "" : first.front()};
    if (head.words.size() > 4 || first.size() > 1) {
      doubt(fmt::format("loops over {}, whose first value was taken", in_quotes(head.words[1])));
    }
  }
  cursor.takes("do");
  run_list(cursor, runs);
  cursor.takes("done");
}

void Script::define(Cursor& cursor, const Command& head) {
  cursor.at += head.end == End::open && !cursor.at_end() ? 1 : 0;  // its `)`
  if (cursor.takes("{")) {
    const auto first = cursor.commands.begin() + static_cast<std::ptrdiff_t>(cursor.at);
    run_list(cursor, false);
    functions_[head.words.back()] = {first, cursor.commands.begin() + static_cast<std::ptrdiff_t>(cursor.at)};
    cursor.takes("}");
  }
}

}  // namespace fabricsim::launch::shell
