#include "collective/algorithms/algorithms.hpp"

#include <algorithm>

namespace fabricsim {

const std::vector<AlgorithmModel>& algorithm_models() {
  static const std::vector<AlgorithmModel> models = [] {
    using enum Operation;
    const std::vector<Operation> symmetric{all_reduce, all_gather, reduce_scatter};
    const std::vector<Protocol> any{Protocol::ll, Protocol::ll128, Protocol::simple};
    const std::vector<Protocol> simple{Protocol::simple};
    return std::vector<AlgorithmModel>{
        {Algorithm::ring, {all_reduce, all_gather, reduce_scatter, broadcast, reduce}, any, ring_stages, ring_loads},
        {Algorithm::tree, {all_reduce}, any, tree_stages, tree_loads},
        {Algorithm::nvls, symmetric, simple, nvls_stages, nvls_loads},
        {Algorithm::nvls_tree, {all_reduce}, simple, nvls_tree_stages, nvls_tree_loads},
        {Algorithm::collnet, symmetric, simple, collnet_stages, collnet_loads},
        {Algorithm::pat, symmetric, simple, pat_stages, pat_loads},
        {Algorithm::halving_doubling, symmetric, any, halving_doubling_stages, halving_doubling_loads},
        {Algorithm::hierarchical, symmetric, any, hierarchical_stages, hierarchical_loads},
        {Algorithm::cross_site, symmetric, simple, cross_site_stages, cross_site_loads},
        {Algorithm::direct,
         {all_to_all, send_recv, send, to_host, from_host},
         {Protocol::ll, Protocol::simple},
         direct_stages,
         direct_loads},
        {Algorithm::high_throughput, {all_to_all}, simple, high_throughput_stages, high_throughput_loads},
        {Algorithm::low_latency, {all_to_all}, simple, low_latency_stages, low_latency_loads},
    };
  }();
  return models;
}

const AlgorithmModel& model_of(Algorithm algorithm) {
  return *std::ranges::find(algorithm_models(), algorithm, &AlgorithmModel::algorithm);
}

}  // namespace fabricsim
