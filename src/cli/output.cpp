#include "cli/output.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <system_error>

#include "cli/interrupts.hpp"
#include "core/error.hpp"

namespace fabricsim {
namespace {

[[noreturn]] void fail_to_write(const std::string& what, int code) {
  throw std::system_error(code, std::generic_category(), "cannot write " + what);
}

/// 0, or the number of the error.
int write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written < 0 && errno != EINTR) {
      return errno;
    }
    text.remove_prefix(written < 0 ? 0 : written);
  }
  return 0;
}

/// A device or a pipe, which cannot be replaced by a rename.
bool is_stream(const std::string& file) {
  std::error_code missing;
  return file == "/dev/stdout" || file == "/dev/stderr" || std::filesystem::is_other(file, missing);
}

void write_stream(const std::string& file, std::string_view text) {
  const int descriptor = open(file.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  const int code = descriptor < 0 ? errno : write_all(descriptor, text);
  if (descriptor >= 0) {
    close(descriptor);
  }
  if (code != 0) {
    fail_to_write(file, code);
  }
}

}  // namespace

void check_writable(const std::string& file) {
  std::error_code missing;
  if (file.empty() || file.ends_with('/') || std::filesystem::is_directory(file, missing)) {
    throw InputError(fmt::format("'{}' is not a file's name; name the file to write", file));
  }
  const std::filesystem::path folder = std::filesystem::absolute(file).parent_path();
  if (!is_stream(file) && (!std::filesystem::is_directory(folder, missing) || access(folder.c_str(), W_OK) != 0)) {
    throw InputError({file}, "", "its folder is missing or read-only; create it, or write elsewhere");
  }
}

void check_writable_folder(const std::string& folder) {
  std::error_code missing;
  if (std::filesystem::is_directory(folder, missing)) {
    check_writable(std::filesystem::path(folder) / "file");
  } else if (const std::string name = folder.substr(0, folder.find_last_not_of('/') + 1);
             name.empty() || std::filesystem::exists(name, missing)) {
    throw InputError(fmt::format("'{}' is not a folder's name; name the folder to write into", folder));
  } else {
    check_writable(name);
  }
}

void write_file(const std::string& file, std::string_view text) {
  check_writable(file);
  if (is_stream(file)) {
    write_stream(file, text);
    return;
  }
  const std::filesystem::path target = std::filesystem::weakly_canonical(std::filesystem::absolute(file));
  // Containers, and the tasks of a job array on a shared disk, have process ids in common.
  const std::string draft =
      target.parent_path() / fmt::format(".fabricsim-{}-{:x}.tmp", getpid(), std::random_device()());
  const RemovedOnInterrupt guard(draft);
  const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) {
    fail_to_write(file, errno);
  }
  if (struct stat old{}; stat(target.c_str(), &old) == 0) {
    fchmod(descriptor, old.st_mode & 0777U);
  }
  int code = write_all(descriptor, text);
  if (code == 0 && fsync(descriptor) != 0) {
    code = errno;
  }
  close(descriptor);
  if (code == 0 && rename(draft.c_str(), target.c_str()) != 0) {
    code = errno;
  }
  if (code != 0) {
    unlink(draft.c_str());
    fail_to_write(file, code);
  }
}

void write_standard_output(std::string_view text) {
  if (const int code = write_all(STDOUT_FILENO, text); code != 0) {
    fail_to_write("the output", code);
  }
}

bool wants_colour() {
  const char* refusal = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return isatty(STDOUT_FILENO) != 0 && (refusal == nullptr || *refusal == '\0') &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

}  // namespace fabricsim
