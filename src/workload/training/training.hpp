#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/quantity.hpp"
#include "gpu/precision.hpp"
#include "workload/training/framework.hpp"

namespace fabricsim {

struct Parallel {
  int tensor = 1;
  int pipeline = 1;
  int context = 1;
  int expert = 1;
  std::optional<int> data;
  std::optional<int> expert_tensor;
  std::optional<int> shard;  ///< the ranks of context x data that ZeRO shards over; the rest are replicas
  std::optional<std::string> order;
};

enum class Optimizer { adam, sgd, muon };
constexpr auto names_of(Optimizer /*tag*/) { return std::array{"adam", "sgd", "muon"}; }

/// `weights` takes the optimizer along.
enum class Offload { none, optimizer, activations, weights };
constexpr auto names_of(Offload /*tag*/) { return std::array{"none", "optimizer", "activations", "weights"}; }

enum class CudaGraphs { none, layers, full };
constexpr auto names_of(CudaGraphs /*tag*/) { return std::array{"none", "layers", "full"}; }

/// How a model is trained, as the user describes it.
struct Training {
  Framework framework;
  std::optional<Precision> precision;
  std::optional<Scaling> scaling;
  std::optional<Precision> attention_precision;
  std::optional<Count> sequence;
  std::optional<Count> document_length;
  std::optional<Count> global_batch;
  std::optional<Count> micro_batch;
  Parallel parallel;
  std::optional<Schedule> schedule;
  std::optional<int> virtual_stages;
  std::vector<int> stage_layers;
  std::optional<bool> sequence_parallel;
  std::optional<int> zero;
  Recompute recompute = Recompute::none;
  std::optional<int> recompute_layers;
  std::vector<Module> recompute_modules;
  std::optional<bool> flash_attention;
  ContextExchange context_exchange = ContextExchange::ring;
  CudaGraphs cuda_graphs = CudaGraphs::none;
  bool compile = false;
  double expert_imbalance = 1;
  int loss_chunks = 1;
  std::optional<Optimizer> optimizer;
  Precision optimizer_precision = Precision::fp32;
  Offload offload = Offload::none;
  std::optional<Lora> lora;
  int frozen_layers = 0;
  std::optional<Count> tokens;
  int sync_every = 1;
  std::optional<Precision> sync_precision;
};

}  // namespace fabricsim
