#include "input/file_access.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"

namespace fabricsim {
namespace {

/// With canonical folders, and with held files under their `held_name`.
FileAccess process_access;

std::string held_name(const std::filesystem::path& file) {
  std::error_code unknown;
  return std::filesystem::absolute(file, unknown).lexically_normal();
}

}  // namespace

void set_file_access(const FileAccess& access) {
  process_access.held.clear();
  for (const auto& [file, bytes] : access.held) {
    process_access.held[held_name(file)] = bytes;
  }
  std::vector<std::filesystem::path> folders = access.folders;
  for (std::filesystem::path& folder : folders) {
    folder = std::filesystem::weakly_canonical(folder);
  }
  process_access.folders = std::move(folders);
}

const std::string* held_bytes(const std::filesystem::path& file) {
  if (process_access.held.empty()) {
    return nullptr;
  }
  const auto found = process_access.held.find(held_name(file));
  return found == process_access.held.end() ? nullptr : &found->second;
}

void check_within_reach(const std::filesystem::path& path) {
  if (process_access.folders.empty()) {
    return;
  }
  std::error_code failed;
  const std::filesystem::path real = std::filesystem::weakly_canonical(std::filesystem::current_path() / path, failed);
  const auto holds_it = [&](const std::filesystem::path& folder) {
    return std::ranges::mismatch(folder, real).in1 == folder.end();
  };
  if (failed || path.native().find('\0') != std::string::npos ||
      std::ranges::none_of(process_access.folders, holds_it)) {
    throw InputError(in_quotes(path.native()) +
                     " is outside the folder where the workbench was started; copy it there, or start it higher up");
  }
  if (std::filesystem::is_other(real, failed)) {
    throw InputError(in_quotes(path.native()) + " is a device or a pipe; save what it gives as a file");
  }
}

bool file_exists(const std::filesystem::path& file) {
  if (held_bytes(file) != nullptr) {
    return true;
  }
  check_within_reach(file);
  std::error_code missing;
  return std::filesystem::exists(file, missing);
}

}  // namespace fabricsim
