#pragma once

#include <chrono>
#include <cstddef>

// What one request to the workbench may take.
namespace fabricsim::limits {

inline constexpr std::size_t workbench_header_bytes = std::size_t{64} << 10;
inline constexpr std::size_t workbench_body_bytes = std::size_t{8} << 20;
inline constexpr std::size_t workbench_memory_bytes = std::size_t{8} << 30;
inline constexpr std::chrono::seconds workbench_silence{30};  ///< after which a connection is closed
inline constexpr unsigned workbench_connections = 128;
inline constexpr int workbench_runs = 12;  ///< at once

}  // namespace fabricsim::limits
