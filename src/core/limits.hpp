#pragma once

#include "core/quantity.hpp"

// The largest input of each kind. Past one, the answer is a quick error and not a long wait.
namespace fabricsim::limits {

inline constexpr Count gpus = Count{1} << 21;
inline constexpr Count gpus_in_node = 128;
inline constexpr Count nics = Count{1} << 23;
inline constexpr Count links = Count{1} << 26;
inline constexpr Count nic_ports = 16;
inline constexpr Count graph_links = 65'536;  ///< of a network that is written out
inline constexpr Count graph_switches = 4'096;
inline constexpr Count collective_sizes = 1'000;
inline constexpr Count yaml_bytes = Count{4} << 20;
inline constexpr Count yaml_depth = 64;
inline constexpr Count yaml_values = 1'000'000;  ///< after aliases are expanded
inline constexpr Count base_depth = 16;
inline constexpr Count tasks = 10'000'000;        ///< in a task graph
inline constexpr Count task_runs = 20'000'000;    ///< tasks times the rank classes that run them
inline constexpr Count repeated_tasks = 400'000;  ///< in the steps of jobs that run on until the slowest has ended
inline constexpr Count sites = 64;
inline constexpr Count exact_gpus = 16'384;

inline constexpr Count topology_file_bytes = Count{8} << 20;  ///< nvidia-smi output, NCCL XML, topology.conf
inline constexpr Count node_devices = 512;                    ///< GPUs, NICs and PCIe bridges in such a file
inline constexpr Count pcie_depth = 16;                       ///< PCIe bridges above a device
inline constexpr Count hostlist_names = Count{1} << 20;       ///< in a topology.conf, after ranges are expanded
inline constexpr Count host_name_length = 253;
inline constexpr Count log_bytes = Count{64} << 20;     ///< of one nccl-tests log
inline constexpr Count log_rows = 100'000;              ///< results in one log
inline constexpr Count trace_bytes = Count{256} << 20;  ///< of one rank's Chakra trace, unpacked
inline constexpr Count trace_nodes = 4'000'000;         ///< over all ranks

inline constexpr Count launch_file_bytes = Count{1} << 20;  ///< a launch script, or a launcher's TOML, JSON or YAML
inline constexpr std::size_t script_work_bytes = std::size_t{16} << 20;  ///< all that a script's words expand to
inline constexpr Count script_depth = 64;                                ///< of its blocks, calls and expansions
inline constexpr Count pattern_letters = 8'192;  ///< in a pattern of layers, with its repeats written out
inline constexpr Count toml_dots = 8'192;

inline constexpr Count request_trace_bytes = Count{256} << 20;
inline constexpr Count requests = 4'000'000;  ///< in a trace, or that the replicas behind one router are sent
inline constexpr Count request_tokens = Count{1} << 24;
inline constexpr Count serving_events = 50'000'000;

inline constexpr Count msccl_bytes = Count{32} << 20;  ///< of one MSCCL algorithm's XML
inline constexpr Count msccl_gpus = 1'024;
inline constexpr Count msccl_blocks = 4'096;  ///< thread blocks, over all GPUs
inline constexpr Count msccl_gpu_blocks = 256;
inline constexpr Count msccl_steps = 100'000;
inline constexpr Count msccl_block_steps = 4'096;
inline constexpr Count msccl_chunks = 4'000'000;  ///< in all buffers, and again over all steps

}  // namespace fabricsim::limits
