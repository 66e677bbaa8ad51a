#pragma once

#include <string>
#include <vector>

#include "commands/command.hpp"

// The files that a command's options ask for.
namespace fabricsim {

/// Those that were given and name a file to write.
std::vector<std::string> file_options(const Command& command, const Arguments& arguments);

/// Throws an InputError, before any long work.
void check_files_to_write(const Command& command, const Arguments& arguments);

/// Each that the arguments name a file for.
void write_attachments(const Report& report, const Arguments& arguments);

}  // namespace fabricsim
