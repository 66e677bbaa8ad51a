#include "study/serving/search/replica_shapes.hpp"

#include <algorithm>
#include <bit>

#include "model/layer_list.hpp"
#include "workload/serving/replica_memory.hpp"
#include "workload/serving/serving_rules.hpp"

namespace fabricsim {
namespace {

bool is_power_of_two(Count number) { return std::has_single_bit(static_cast<std::uint64_t>(number)); }

class ShapeLister {
 public:
  ShapeLister(const Fabric& fabric, const ServingJob& job, const ServingKeys& fixed, int gpus)
      : fixed_(fixed),
        own_(job.serving.parallel),
        gpu_(fabric.gpu_kinds().front()),
        filled_{job.model, server::with_defaults(job, gpu_)},
        gpus_(gpus) {
    for (Rank rank = 0; rank < fabric.rank_count(); ++rank) {
      node_gpus_ += fabric.node_of(rank) == 0 ? 1 : 0;
      domain_gpus_ += fabric.domain_of(rank) == 0 ? 1 : 0;
    }
  }

  ReplicaShapes list() && {
    constexpr int widest_tensor = 32;
    const std::set<int> widths = stage_widths();
    for (const int tensor : or_own(ServingKey::tensor, own_.tensor, widths)) {
      const bool is_near = tensor <= std::min(widest_tensor, std::max(domain_gpus_, 2 * node_gpus_));
      if ((is_near || fixed_.contains(ServingKey::tensor)) &&
          !layers::split_problem(filled_.model, {.tensor = tensor})) {
        add_stages_of(tensor, widths);
      }
    }
    if (own_.gpus() <= gpus_ && std::ranges::count(shapes_.fitting, own_) == 0 && can_run(own_)) {
      add(own_);
    }
    return std::move(shapes_);
  }

 private:
  std::set<int> or_own(ServingKey key, int own, const std::set<int>& choices) const {
    return fixed_.contains(key) ? std::set{own} : choices;
  }

  bool can_run(const ServingParallel& parallel) const {
    try {
      server::check_parallel(filled_.model, parallel, "");
      return true;
    } catch (const InputError&) {
      return false;
    }
  }

  /// Powers of two, what divides a node, an NVLink domain and all of the cluster.
  std::set<int> stage_widths() const {
    constexpr int widest = 512;
    std::set<int> widths;
    for (int width = 1; width <= std::min(gpus_, widest); ++width) {
      if (is_power_of_two(width) || node_gpus_ % width == 0 || width == domain_gpus_ || width == gpus_) {
        widths.insert(width);
      }
    }
    return widths;
  }

  /// Attention ranks share nothing but experts, so only a model with experts gains from them.
  void add_stages_of(int tensor, const std::set<int>& widths) {
    const Count experts = filled_.model.experts;
    std::set<int> ranks{1};
    for (const int width : widths) {
      if (width % tensor == 0 && width <= experts && tensor <= node_gpus_) {
        ranks.insert(width / tensor);
      }
    }
    for (const int attention_data : or_own(ServingKey::attention_data, own_.attention_data, ranks)) {
      const int width = tensor * attention_data;
      std::set<int> groups{width <= experts ? width : 1};
      groups.insert(attention_data == 1 ? 1 : *groups.begin());
      for (const int expert : or_own(ServingKey::expert, own_.expert, groups)) {
        add_pipelines_of({.tensor = tensor, .expert = expert, .attention_data = attention_data});
      }
    }
  }

  /// The fewest stages that fit and twice as many, with the uneven counts between them that leave no GPU idle.
  void add_pipelines_of(ServingParallel parallel) {
    int wanted = parallel.attention_data > 1 ? 1 : 2;
    const int most = parallel.attention_data > 1 ? 2 : filled_.model.layers;
    const auto all = static_cast<int>(gpus_ / parallel.stage_gpus());
    for (const int stages :
         or_own(ServingKey::pipeline, own_.pipeline, {1, 2, 3, 4, 6, 8, 12, 16, 32, 64, std::max(all, 1)})) {
      parallel.pipeline = stages;
      const bool is_usual = stages <= most && (is_power_of_two(stages) || all % stages == 0);
      if (wanted > 0 && stages <= all && (is_usual || fixed_.contains(ServingKey::pipeline)) && can_run(parallel) &&
          add(parallel) && (is_power_of_two(stages) || stages > 4)) {
        --wanted;
      }
    }
  }

  bool add(const ServingParallel& parallel) {
    filled_.serving.parallel = parallel;
    const server::ReplicaMemory memory =
        replica_memory(replica_setup(filled_, server::Role::both, gpu_), gpu_.memory.size);
    if (memory.fits()) {
      shapes_.fitting.push_back(parallel);
    } else if (const Bytes excess = memory.needed - memory.cache;
               !shapes_.closest || excess < shapes_.closest->excess) {
      shapes_.closest = {parallel, excess, gpu_.memory.size};
    }
    return memory.fits();
  }

  const ServingKeys& fixed_;
  ServingParallel own_;
  const Gpu& gpu_;
  ServingJob filled_;
  int gpus_;
  int node_gpus_ = 0;
  int domain_gpus_ = 0;
  ReplicaShapes shapes_;
};

}  // namespace

ReplicaShapes replica_shapes(const Fabric& fabric, const ServingJob& job, const ServingKeys& fixed, int gpus) {
  return ShapeLister(fabric, job, fixed, gpus).list();
}

}  // namespace fabricsim
