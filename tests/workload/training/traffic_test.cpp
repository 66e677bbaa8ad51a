// What each kind of parallelism sends, against the closed forms of its paper, and what hides it.
#include <gtest/gtest.h>

#include "workload/training/trained_step.hpp"

namespace fabricsim {
namespace {

constexpr double stream_bytes = 2048.0 * 2048 * 2;  // one micro-batch of the small job's residual stream

TEST(Traffic, TensorParallelismAllReducesFourTimesInALayer) {
  const TrainedStep step({"training.parallel.tensor=8", "training.sequence_parallel=false", "training.global_batch=1"});
  const double loss = 3 * 4 * 2048;
  // The embedding and the output layer add one each.
  EXPECT_EQ(step.bytes_of("tensor all-reduce"), (4 * 8 + 2) * stream_bytes + loss);
}

TEST(Traffic, SequenceParallelismGathersSixTimesInALayerAndScattersFour) {
  const TrainedStep step({"training.parallel.tensor=8", "training.global_batch=1"});
  EXPECT_EQ(step.bytes_of("tensor all-gather"), (6 * 8 + 3) * stream_bytes);
  EXPECT_EQ(step.bytes_of("tensor reduce-scatter"), (4 * 8 + 2) * stream_bytes);
}

TEST(Traffic, EachZeroStageMovesWhatItsPaperSays) {
  const auto step_with = [](int zero) {
    return TrainedStep({"training.framework=deepspeed", "training.zero=" + std::to_string(zero)});
  };
  const TrainedStep plain = step_with(0);
  const double model = 2 * static_cast<double>(plain.facts.parameters);
  const double tables = 2 * (2.0 * 32768 * 2048 + 2048);
  const double micro_batches = 4;
  EXPECT_DOUBLE_EQ(plain.bytes_of("data all-reduce"), model);
  EXPECT_DOUBLE_EQ(step_with(1).bytes_of("data reduce-scatter"), model);
  EXPECT_DOUBLE_EQ(step_with(1).bytes_of("data all-gather"), model);
  EXPECT_DOUBLE_EQ(step_with(2).bytes_of("data reduce-scatter"), micro_batches * model);
  EXPECT_DOUBLE_EQ(step_with(2).bytes_of("data all-gather"), model);
  EXPECT_DOUBLE_EQ(step_with(3).bytes_of("data all-gather"), micro_batches * (2 * model - tables));
}

TEST(Traffic, HybridShardingKeepsGathersOffASlowNetwork) {
  const std::vector<std::string> job{"cluster.nodes=4", "cluster.node.nic_speed=10 Gb/s", "training.framework=fsdp",
                                     "training.global_batch=128"};
  const TrainedStep hybrid(with(job, {"training.parallel.shard=8"}));
  EXPECT_DOUBLE_EQ(hybrid.bytes_of("data all-reduce"), 2 * static_cast<double>(hybrid.facts.parameters) / 8);
  EXPECT_LT(hybrid.time(), TrainedStep(job).time() / 2);
  EXPECT_DOUBLE_EQ(hybrid.memory("optimizer"), 4 * TrainedStep(job).memory("optimizer"));
}

TEST(Traffic, RingAttentionPassesKeysAndValuesToEveryRank) {
  const std::vector<std::string> job = with(free_host, {"training.global_batch=8", "training.sequence=65536"});
  const TrainedStep step(with(job, {"training.parallel.context=4"}));
  const double slice = 65536.0 / 4 * (2 * 8 * 128) * 2;
  EXPECT_EQ(step.bytes_of("context send-recv"), 4 * 8 * 3 * (slice + 2 * slice));  // micro-batches x layers x hops
  // The same work, in smaller kernels.
  EXPECT_NEAR(step.kernel_time(Part::forward) / TrainedStep(job).kernel_time(Part::forward), 1.05, 0.07);
}

const std::vector<std::string> expert_job{"model.experts=16", "model.experts_per_token=2", "training.parallel.expert=8",
                                          "training.global_batch=8"};

TEST(Traffic, ExpertsDispatchAndCombineInBothDirections) {
  const TrainedStep step(expert_job);
  EXPECT_EQ(step.bytes_of("expert all-to-all"), 8 * 4 * 2 * stream_bytes);
  EXPECT_EQ(step.count_of("expert data reduce-scatter"), 0);  // each expert has one copy
  EXPECT_DOUBLE_EQ(TrainedStep(with(expert_job, {"training.parallel.expert=4"})).bytes_of("expert data reduce-scatter"),
                   4 * (8 * 4 * 3 * 2048.0 * 8192));
}

TEST(Traffic, TheFullestExpertGpuSetsThePace) {
  const TrainedStep even(with(expert_job, free_host));
  const TrainedStep skewed(with(with(expert_job, free_host), {"training.expert_imbalance=1.5"}));
  EXPECT_DOUBLE_EQ(skewed.bytes_of("expert all-to-all"), 1.5 * even.bytes_of("expert all-to-all"));
  EXPECT_GT(skewed.time(), 1.1 * even.time());
  EXPECT_EQ(skewed.facts.model_flops, even.facts.model_flops);
}

TEST(Traffic, ADeduplicatedTokenTravelsOnceToEachGpu) {
  const TrainedStep step(with(expert_job, {"training.framework.communication.deduplicate_dispatch=true"}));
  double sent = 0;
  const Timeline timeline = run_graph(step.fabric, step.graph);
  for (TaskId task = 0; task < step.graph.task_count(); ++task) {
    if (step.graph.work(task).name == "expert all-to-all") {
      sent += timeline.lanes[step.graph.work_id(task)].front().traffic.phases.front().bytes.value();
    }
  }
  // Its second expert shares the first one's GPU one time in eight.
  EXPECT_DOUBLE_EQ(sent, 8 * 4 * (2 - 1 / 8.0) * stream_bytes);
}

TEST(Traffic, EachOverlapShortensTheStep) {
  const std::vector<std::string> slow_network =
      with(free_host, {"cluster.nodes=2", "cluster.node.nic_speed=100 Gb/s", "training.micro_batch=2",
                       "training.framework.communication.overlapped_speed=1"});
  const auto expect_gain = [&](const std::vector<std::string>& job, const std::string& key, const char* off,
                               const char* on) {
    const std::string setting = "training.framework.overlap." + key + "=";
    EXPECT_LT(TrainedStep(with(job, {setting + on})).time(), TrainedStep(with(job, {setting + off})).time()) << key;
  };
  expect_gain(slow_network, "gradients", "false", "true");
  expect_gain(slow_network, "weights", "false", "true");
  expect_gain(with(slow_network, {"training.parallel.pipeline=2", "training.virtual_stages=2"}), "pipeline", "false",
              "true");
  expect_gain(with(slow_network, {"training.parallel.tensor=8"}), "tensor", "none", "backward");
  expect_gain(with(slow_network, {"training.parallel.tensor=8"}), "tensor", "backward", "full");
  expect_gain(with(slow_network, {"model.experts=16", "training.parallel.expert=16"}), "experts", "false", "true");
}

TEST(Traffic, AUsersOwnFactorSlowsOnlyTheCollectivesThatCrossTheNetwork) {
  const auto time_with = [](const std::string& nodes, const std::string& factor) {
    return TrainedStep({"cluster.nodes=" + nodes, "training.framework=aa-scaling",
                        "training.framework.communication.network_time=" + factor})
        .time();
  };
  EXPECT_EQ(time_with("1", "2"), time_with("1", "1"));
  const double traffic = time_with("2", "2") - time_with("2", "1");  // nothing overlaps in this framework
  EXPECT_GT(traffic, 0);
  EXPECT_NEAR(time_with("2", "3") - time_with("2", "2"), traffic, 1e-6);
}

TEST(Traffic, AnOffloadedOptimizerCrossesTheHostsLinks) {
  const std::vector<std::string> job{"training.offload=optimizer",
                                     "training.framework.host.optimizer_bandwidth=100 TB/s"};
  const TrainedStep step(job);
  const double shard = static_cast<double>(step.facts.parameters) / 8;
  EXPECT_DOUBLE_EQ(step.bytes_of("offload to-host"), 4 * shard);
  EXPECT_DOUBLE_EQ(step.bytes_of("offload from-host"), 2 * shard);
  EXPECT_EQ(step.memory("optimizer"), 0);
  // PCIe 5 carries under 64 GB/s.
  EXPECT_GT(step.time(),
            TrainedStep({"training.framework.kernels.optimizer_passes=0.1"}).time() + 0.8 * 4 * shard / 64e9);
}

}  // namespace
}  // namespace fabricsim
