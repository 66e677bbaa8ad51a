#pragma once

#include <string>
#include <string_view>

namespace fabricsim {

/// Throws an InputError, before any long work, if the file could not be written.
void check_writable(const std::string& file);

/// The same for a folder to write into, which may be new if the one around it is not.
void check_writable_folder(const std::string& folder);

/// Writes the whole text or leaves the file as it was.
void write_file(const std::string& file, std::string_view text);

/// Throws if the disk is full or the pipe is closed.
void write_standard_output(std::string_view text);

/// Whether standard output is a terminal whose user wants colour.
bool wants_colour();

}  // namespace fabricsim
