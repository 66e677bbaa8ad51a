#pragma once

#include <vector>

#include "collective/load_writer.hpp"
#include "collective/stage.hpp"

// Each algorithm is one file with two functions: its stages, and the load vector of each pattern that they name.
namespace fabricsim {

/// A pattern holds the algorithm that writes its loads, and a number that only that algorithm reads.
constexpr Pattern pattern_of(Algorithm algorithm, int variant = 0) {
  return static_cast<Pattern>(algorithm) << 16U | static_cast<Pattern>(variant);
}
constexpr Algorithm algorithm_of(Pattern pattern) { return static_cast<Algorithm>(pattern >> 16U); }
constexpr int variant_of(Pattern pattern) { return static_cast<int>(pattern & 0xffffU); }

using Stages = std::vector<Stage>;

struct AlgorithmModel {
  Algorithm algorithm = Algorithm::ring;
  std::vector<Operation> operations;
  std::vector<Protocol> protocols;
  Stages (*stages)(const Request& request) = nullptr;
  void (*loads)(LoadWriter& writer, int variant) = nullptr;
};

const std::vector<AlgorithmModel>& algorithm_models();
const AlgorithmModel& model_of(Algorithm algorithm);

Stages ring_stages(const Request& request);
void ring_loads(LoadWriter& writer, int variant);

Stages tree_stages(const Request& request);
void tree_loads(LoadWriter& writer, int variant);
/// The double binary tree between the islands, for `weight` bytes of buffer.
void tree_between_islands(LoadWriter& writer, double weight);
/// Bytes that the busiest island sends into that tree for each byte of buffer.
double tree_network_load(int islands);

Stages nvls_stages(const Request& request);
void nvls_loads(LoadWriter& writer, int variant);
Stages nvls_tree_stages(const Request& request);
void nvls_tree_loads(LoadWriter& writer, int variant);

Stages collnet_stages(const Request& request);
void collnet_loads(LoadWriter& writer, int variant);
/// What each of `members` exchanges with a switch that reduces and multicasts, for each byte of buffer.
Exchange sharp_exchange(Operation operation, int members);
/// The islands' exchange with the network's switches.
void sharp_between_islands(LoadWriter& writer, Operation operation);

Stages pat_stages(const Request& request);
void pat_loads(LoadWriter& writer, int variant);

Stages halving_doubling_stages(const Request& request);
void halving_doubling_loads(LoadWriter& writer, int variant);

Stages hierarchical_stages(const Request& request);
void hierarchical_loads(LoadWriter& writer, int variant);

Stages cross_site_stages(const Request& request);
void cross_site_loads(LoadWriter& writer, int variant);

Stages direct_stages(const Request& request);
void direct_loads(LoadWriter& writer, int variant);
/// Whether a message for another node crosses NVLink on its way, and so stays on one rail.
enum class Forwarding { never, with_pxn, always };
/// `weight` bytes from every rank to every other, and `network_weight` where they cross the network.
void all_to_all_loads(LoadWriter& writer, double weight, double network_weight, Forwarding forwarding);

/// How many islands and GPUs hold a token's experts, on average. Its own count too.
struct TokenCopies {
  double islands = 1;
  double gpus = 1;
};
TokenCopies token_copies(TokenRouting routing, int ranks, int islands);
Stages high_throughput_stages(const Request& request);
void high_throughput_loads(LoadWriter& writer, int variant);
Stages low_latency_stages(const Request& request);
void low_latency_loads(LoadWriter& writer, int variant);

}  // namespace fabricsim
