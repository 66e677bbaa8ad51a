#pragma once

#include <filesystem>

#include "commands/command.hpp"

namespace fabricsim {

/// The comment that opens a preset's file, on one line. It says what the preset is, and where its figures come from.
std::string opening_comment(const std::filesystem::path& file);

/// Each preset that a command has read by name, with that comment.
std::vector<std::pair<std::string, std::string>> sources_of(const Invocation& invocation);

}  // namespace fabricsim
