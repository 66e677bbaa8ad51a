#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace fabricsim {

/// The fields of Chakra's `Node` message (mlcommons/chakra, et_def.proto) that a replay needs. Its views point into
/// the bytes that it was decoded from.
struct ChakraMessage {
  enum class Type { invalid, metadata, memory_load, memory_store, compute, send, receive, collective };

  std::uint64_t id = 0;
  std::string_view name;
  std::uint64_t type = 0;
  std::vector<std::uint64_t> control_dependencies;
  std::vector<std::uint64_t> data_dependencies;
  std::uint64_t duration_micros = 0;
  std::string_view input_values;

  // Attributes, whose names are a convention.
  std::optional<double> comm_type;
  std::optional<double> comm_size;
  std::optional<double> comm_src;
  std::optional<double> comm_dst;
  std::optional<double> comm_tag;
  std::optional<double> num_ops;
  std::optional<double> tensor_size;
  std::optional<double> is_cpu_op;
  std::optional<double> pg_number;
  std::string_view pg_name;
  bool skips_a_dimension = false;  ///< `involved_dim` holds a false
};

/// Throws a `protozero::exception` if the bytes are not such a message.
ChakraMessage decode_chakra_message(std::string_view bytes);

}  // namespace fabricsim
