#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace fabricsim {

/// The files that this process's readers see. At first that is the whole disk; a worker of a front changes it.
struct FileAccess {
  std::vector<std::filesystem::path> folders;  ///< where there are any, nothing outside them is read
  std::map<std::string, std::string> held;     ///< bytes that stand for the file at each path, wherever that is
};

/// Not while a command runs.
void set_file_access(const FileAccess& access);

/// Null unless the file is held.
const std::string* held_bytes(const std::filesystem::path& file);

/// Throws an InputError for a path that leads out of the folders, by `..` or by a link, or to a device or a pipe there.
void check_within_reach(const std::filesystem::path& path);

/// Throws as `check_within_reach` does, so that it tells nothing of what lies outside.
bool file_exists(const std::filesystem::path& file);

}  // namespace fabricsim
