#pragma once

#include <string>
#include <string_view>

#include "input/yaml/tree.hpp"
#include "workload/trace/trace.hpp"

// One rank's Chakra execution trace: protobuf messages, each after its length. The first is metadata, the rest nodes.
namespace fabricsim {

/// The bytes as they are, or unpacked if they are gzip. Throws an InputError past `limit`.
std::string gunzipped(std::string bytes, Count limit, const std::string& file);

/// Counts without decoding.
Count chakra_node_count(std::string_view bytes, const std::string& file);

/// Throws an InputError for a file that is cut off, a node that lacks what its type needs, or a cycle.
RankTrace parse_chakra(std::string_view bytes, const std::string& file);

/// From `{"1": [0, 1, 2, 3]}`, or PyTorch's `[{"pg_name": "1", "ranks": [0, 1, 2, 3]}]`.
ProcessGroups process_groups_in(const Tree& json);

}  // namespace fabricsim
