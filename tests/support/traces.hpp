#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "support/program.hpp"
#include "workload/trace/trace.hpp"

// Writes Chakra traces, by the field numbers of et_def.proto.
namespace fabricsim {

struct TestNode {
  std::uint64_t id = 0;
  int type = 0;
  std::vector<std::uint64_t> after;
  std::uint64_t micros = 0;
  std::map<std::string, std::int64_t> numbers;
  std::string group;
  std::string inputs;
  std::string more_fields;  ///< already encoded
};

TestNode compute_node(std::uint64_t id, std::uint64_t micros, std::vector<std::uint64_t> after = {});
TestNode collective_node(std::uint64_t id, TraceCollective kind, std::int64_t bytes,
                         std::vector<std::uint64_t> after = {}, std::string group = "");
TestNode send_node(std::uint64_t id, int to, std::int64_t bytes, std::vector<std::uint64_t> after = {});
TestNode receive_node(std::uint64_t id, int from, std::vector<std::uint64_t> after = {});

std::string chakra_bytes(const std::vector<TestNode>& nodes);

/// Writes one file for each rank, and returns their prefix.
std::string write_trace(const ScratchFolder& folder, const std::vector<std::vector<TestNode>>& ranks);

}  // namespace fabricsim
