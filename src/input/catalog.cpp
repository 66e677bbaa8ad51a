#include "input/catalog.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "input/text_file.hpp"

namespace fabricsim {
namespace {

namespace fs = std::filesystem;

fs::path installed_catalog() {
  if (const char* chosen = std::getenv("FABRICSIM_DATA"); chosen != nullptr && *chosen != '\0') {
    return chosen;
  }
  std::error_code unknown;
  const fs::path programs = fs::read_symlink("/proc/self/exe", unknown).parent_path();
  for (const fs::path& prefix : {programs, programs.parent_path()}) {
    if (fs::exists(prefix / "share/fabricsim/topologies", unknown)) {
      return prefix / "share/fabricsim";
    }
  }
  throw std::runtime_error(
      "the catalogs are not beside the program; set FABRICSIM_DATA to the folder that holds topologies and workloads");
}

}  // namespace

Catalog::Catalog() : Catalog(installed_catalog()) {}

Catalog::Catalog(std::filesystem::path root) : root_(std::move(root)) {}

std::vector<std::string> Catalog::names(std::string_view folder) const {
  std::vector<std::string> found;
  std::error_code missing;
  for (const fs::directory_entry& entry : fs::directory_iterator(root_ / folder, missing)) {
    if (entry.path().extension() == ".yaml") {
      found.push_back(entry.path().stem());
    }
  }
  std::sort(found.begin(), found.end());
  return found;
}

fs::path Catalog::find(std::string_view folder, std::string_view name) const {
  std::string file = lower_case(trimmed(name)) + ".yaml";
  std::replace(file.begin(), file.end(), '_', '-');
  if (file.find('/') != std::string::npos) {
    return {};
  }
  std::error_code missing;
  if (fs::exists(root_ / folder / file, missing)) {
    return root_ / folder / file;
  }
  // The subfolders of a top-level folder are catalogs of their own, and not its bases.
  if (folder.find('/') != std::string_view::npos) {
    for (const fs::directory_entry& entry : fs::directory_iterator(root_ / folder, missing)) {
      if (entry.is_directory(missing) && fs::exists(entry.path() / file, missing)) {
        return entry.path() / file;
      }
    }
  }
  return {};
}

std::shared_ptr<const Tree> Catalog::document(const fs::path& file) const {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<const Tree>& known = documents_[file.string()];
  if (!known) {
    known = std::make_shared<const Tree>(parse_yaml(read_text_file(file, limits::yaml_bytes), file.string()));
  }
  return known;
}

void Catalog::substitute(const fs::path& file, std::string_view text) {
  auto parsed = std::make_shared<const Tree>(parse_yaml(text, file.string()));
  const std::lock_guard lock(mutex_);
  documents_[file.string()] = std::move(parsed);
}

void Catalog::forget(const std::function<bool(const std::string& file)>& is_stale) {
  const std::lock_guard lock(mutex_);
  std::erase_if(documents_, [&](const auto& known) { return is_stale(known.first); });
}

}  // namespace fabricsim
