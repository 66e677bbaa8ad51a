#include "input/chakra/trace_reader.hpp"

#include <fmt/core.h>

#include "core/format.hpp"
#include "core/limits.hpp"
#include "input/chakra/chakra_file.hpp"
#include "input/file_access.hpp"
#include "input/plain_text.hpp"
#include "input/text_file.hpp"

namespace fabricsim {
namespace {

struct TraceFileName {
  std::string prefix;
  Count rank = 0;
};

/// Splits `PREFIX.3.et` or `PREFIX.3.et.gz`.
std::optional<TraceFileName> trace_file_name(std::filesystem::path name) {
  if (same_name(name.extension().string(), ".gz")) {
    name.replace_extension();
  }
  const std::string number = name.stem().extension();
  const std::optional<Count> rank = number_after(".", number);
  if (!same_name(name.extension().string(), ".et") || !rank) {
    return std::nullopt;
  }
  return TraceFileName{name.stem().stem(), *rank};
}

/// In the order of their ranks. `path` is their prefix, or any one of them.
std::vector<std::filesystem::path> trace_files(const std::filesystem::path& path) {
  const std::string prefix = trace_file_name(path.filename()).value_or(TraceFileName{path.filename()}).prefix;
  const std::string stem = path.parent_path() / prefix;
  std::map<Count, std::filesystem::path> by_rank;
  check_within_reach(path.parent_path());
  std::error_code missing;
  for (const auto& entry :
       std::filesystem::directory_iterator(path.has_parent_path() ? path.parent_path() : ".", missing)) {
    const std::optional<TraceFileName> name = trace_file_name(entry.path().filename());
    if (name && name->prefix == prefix && !by_rank.emplace(name->rank, entry.path()).second) {
      throw InputError(fmt::format("rank {} has two files, '{}' and '{}'; keep one", name->rank,
                                   by_rank[name->rank].string(), entry.path().string()));
    }
  }
  if (by_rank.empty()) {
    throw InputError(
        fmt::format("there is no file '{}.0.et'; give the path of the files up to the dot before the rank", stem));
  }
  std::vector<std::filesystem::path> files;
  for (const auto& [rank, file] : by_rank) {
    if (rank != std::ssize(files)) {
      throw InputError(fmt::format("rank {0} is missing: there is no file '{1}.{0}.et', though rank {2} has one",
                                   files.size(), stem, rank));
    }
    files.push_back(file);
  }
  return files;
}

std::string trace_bytes(const std::filesystem::path& file) {
  return gunzipped(read_bytes(file, limits::trace_bytes), limits::trace_bytes, file);
}

Trace trace_of(const std::string& prefix, const std::optional<FilePath>& groups) {
  const std::vector<std::filesystem::path> files = trace_files(prefix);
  // Counting first costs a second reading, and refuses a trace that is too large before it fills the memory.
  Count nodes = 0;
  for (const std::filesystem::path& file : files) {
    nodes += chakra_node_count(trace_bytes(file), file);
    if (nodes > limits::trace_nodes) {
      throw InputError(fmt::format("the trace has more than the limit of {} nodes; record a single step",
                                   with_commas(limits::trace_nodes)));
    }
  }
  Trace trace;
  if (groups) {
    trace.groups = process_groups_in(parse_yaml(read_text_file(groups->path, limits::yaml_bytes), groups->path));
  }
  for (const std::filesystem::path& file : files) {
    trace.ranks.push_back(parse_chakra(trace_bytes(file), file));
  }
  if (nodes == 0) {
    throw InputError("the trace has no nodes, so there is nothing to run; check how it was converted");
  }
  return trace;
}

void read_trace(WrittenWorkload& workload, const std::string& section, const Origins& origins) {
  if (workload.chakra_groups && !workload.chakra) {
    throw locate(InputError(section + "chakra_groups", "has no effect without chakra beside it; remove it"), origins);
  }
  if (!workload.chakra) {
    return;
  }
  try {
    workload.trace = std::make_shared<const Trace>(trace_of(workload.chakra->path, workload.chakra_groups));
  } catch (const InputError& error) {
    throw error.location().file.empty() ? locate(InputError(section + "chakra", error.problem()), origins) : error;
  }
}

}  // namespace

void read_traces(Scenario& scenario) {
  read_trace(scenario.workload, "", *scenario.origins);
  for (std::size_t index = 0; index < scenario.jobs.size(); ++index) {
    read_trace(scenario.jobs[index].workload, fmt::format("jobs.{}.", index), *scenario.origins);
  }
}

}  // namespace fabricsim
