#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "input/yaml/tree.hpp"

namespace fabricsim {

/// The presets that ship with the program, and the user's files. Parses each once; threads may share one.
class Catalog {
 public:
  /// The catalog beside the running program, or the one that `FABRICSIM_DATA` names.
  Catalog();
  /// `root` holds `topologies` and `workloads`.
  explicit Catalog(std::filesystem::path root);

  const std::filesystem::path& root() const { return root_; }

  /// The presets of a folder such as `topologies/gpus`, sorted. Those in its subfolders serve only as bases.
  std::vector<std::string> names(std::string_view folder) const;

  /// The file of a preset, in any letter case; empty if there is none.
  std::filesystem::path find(std::string_view folder, std::string_view name) const;

  std::shared_ptr<const Tree> document(const std::filesystem::path& file) const;

  /// Reads `text` from now on in place of the file's own, as a fit does to try a constant.
  void substitute(const std::filesystem::path& file, std::string_view text);

  /// Parses these files again when they are next asked for.
  void forget(const std::function<bool(const std::string& file)>& is_stale);

 private:
  std::filesystem::path root_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::shared_ptr<const Tree>> documents_;
};

}  // namespace fabricsim
