#include <gmock/gmock.h>

#include "study/analysis/advice.hpp"
#include "study/search/plan.hpp"
#include "study/simulate.hpp"
#include "support/scenarios.hpp"

namespace fabricsim {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;
using Settings = std::vector<std::string>;

constexpr const char* small_pipeline = R"(
cluster: {node: dgx-h100, nodes: 8}
model: {layers: 8, hidden: 4096, heads: 32}
training:
  framework: {base: megatron, communication: {network_time: 1}}
  sequence: 2048
  global_batch: 16
  zero: 1
  parallel: {tensor: 8, pipeline: 2}
)";

JobResult placed_job(const std::string& yaml, const Settings& settings) {
  return simulate(scenario_from(yaml, settings)).jobs.front();
}

Seconds time_in_collectives(const JobResult& job, Part part) {
  Seconds time;
  for (const CollectiveUse& use : job.collectives) {
    time += use.part == part ? use.time : Seconds();
  }
  return time;
}

Seconds time_of_part(const JobResult& job, Part part) {
  const auto found = std::ranges::find(job.breakdown.parts, part, &PartTime::part);
  return found == job.breakdown.parts.end() ? Seconds() : found->time;
}

std::vector<Rank> stage_ranks(const Settings& settings, int stage) {
  const Simulation simulation = simulate(scenario_from(small_pipeline, settings));
  return simulation.graph.teams()[simulation.jobs.front().training.value().stages[stage]].ranks;
}

TEST(RankOrder, IsMegatronsAndIsChecked) {
  const Settings eight{"cluster.nodes=1", "training.parallel.tensor=2"};
  const auto with_order = [&](const std::string& order) {
    Settings settings = eight;
    settings.push_back("training.parallel.order=" + order);
    return settings;
  };
  EXPECT_THAT(stage_ranks(eight, 1), testing::ElementsAre(4, 5, 6, 7));
  EXPECT_THAT(stage_ranks(with_order("tp-cp-pp-ep-dp"), 1), testing::ElementsAre(2, 3, 6, 7));
  EXPECT_THAT(stage_ranks(with_order("pp-dp-tp"), 1), testing::ElementsAre(1, 5, 3, 7));
  for (const char* order : {"tp-dp", "tp-tp-pp-dp", "tensor", "ep-tp-pp-dp", "-"}) {
    EXPECT_THAT(input_error_of([&] { stage_ranks(with_order(order), 0); }), HasSubstr("training.parallel.order"));
  }
}

TEST(RankOrder, WithDataOutermostOnlyDataTrafficFeelsTheCore) {
  // Each pod of 256 nodes holds 16 whole pipelines.
  const auto with_core = [](const std::string& taper) {
    return placed_job("{base: llama-3-405b, cluster: {base: h100-roce-24k, nodes: 512}}",
                      {"cluster.network.nodes_per_pod=256", "training.global_batch=512", "training.virtual_stages=1",
                       "training.parallel.order=tp-cp-pp-dp", "cluster.network.spine_oversubscription=" + taper});
  };
  const JobResult wide = with_core("1");
  const JobResult narrow = with_core("100");
  const auto gather_rate = [](const JobResult& job) {
    return std::ranges::find_if(job.collectives,
                                [](const CollectiveUse& use) {
                                  return use.part == Part::data_communication && use.operation == Operation::all_gather;
                                })
        ->bus_bandwidth;
  };
  // All stages gather at once: 16 x 8 rings leave a pod, on a hundredth of the rate of its 2,048 NICs.
  EXPECT_NEAR(gather_rate(narrow) / (50 * gigabyte_per_second * 20.48 / 128), 0.95, 0.05);
  EXPECT_GT(gather_rate(wide), 4 * gather_rate(narrow));
  EXPECT_NEAR(time_in_collectives(narrow, Part::pipeline_communication) /
                  time_in_collectives(wide, Part::pipeline_communication),
              1, 0.1);
  EXPECT_GT(narrow.step_time, wide.step_time);
}

TEST(RankOrder, PlanPutsTheLighterTrafficAcrossATaper) {
  // Long sequences through a small model send far more between the stages than between the copies.
  const auto best = [](const SearchOptions& options) {
    const Scenario scenario = scenario_from(
        small_pipeline,
        {"model={layers: 2, hidden: 512, heads: 8, vocab: 1024}", "training.global_batch=1024", "cluster.nodes=4",
         "cluster.network={topology: fat-tree, nodes_per_leaf: 2, oversubscription: 500}"});
    return plan(scenario, options, 1, Workers(1)).rows.at(0);
  };
  SearchOptions options{.fixed = {LayoutKey::tensor, LayoutKey::pipeline, LayoutKey::data, LayoutKey::context}};
  const JobResult free = best(options);
  EXPECT_EQ(free.training.value().training.parallel.order, "tp-cp-pp-dp");
  options.fixed.insert(LayoutKey::order);
  EXPECT_GT(best(options).step_time, 1.5 * free.step_time);
}

constexpr const char* tapered_ring = R"(
cluster: {node: dgx-h100, nodes: 8, network: {topology: fat-tree, nodes_per_leaf: 4, oversubscription: 8}}
tasks: [{name: sum, collective: all-reduce, size: 16 GiB, algorithm: ring}]
)";

TEST(JobPlacement, ListedNodesComeInTheirOrderAndMayBeFewerThanAll) {
  const Seconds packed = placed_job(tapered_ring, {}).step_time;
  EXPECT_NEAR(placed_job(tapered_ring, {"placement=0,4,1,5,2,6,3,7"}).step_time / packed, 4, 0.02);
  EXPECT_EQ(placed_job(tapered_ring, {"placement=6,2"}).gpus, 16);
  EXPECT_EQ(plan(scenario_from(small_pipeline, {"placement=6,2"}), {}, 1, Workers(1)).rows.at(0).gpus, 16);
  for (const char* bad : {"placement=0,8", "placement=0,0", "placement=random"}) {
    EXPECT_THAT(input_error_of([&] { placed_job(tapered_ring, {bad}); }), HasSubstr("placement: "));
  }
}

TEST(JobPlacement, ScatteredIsTheMeanOfItsDrawsUnlessThereIsASeed) {
  const Seconds packed = placed_job(tapered_ring, {}).step_time;
  const JobResult mean = placed_job(tapered_ring, {"placement=scattered"});
  const Scattering seen = mean.scattering.value();
  Seconds sum;
  for (int seed = 0; seed < seen.draws; ++seed) {
    const JobResult one = placed_job(tapered_ring, {"placement=scattered", "seed=" + std::to_string(seed)});
    EXPECT_FALSE(one.scattering);
    EXPECT_THAT(one.step_time, testing::AllOf(testing::Ge(seen.fastest), testing::Le(seen.slowest)));
    sum += one.step_time;
  }
  EXPECT_NEAR(mean.step_time / (sum / seen.draws), 1, 1e-9);
  // Each of a leaf's 4 nodes is followed by one of the other leaf with a chance of 4 in 7.
  EXPECT_NEAR(mean.step_time / packed, 16.0 / 7, 0.5);
}

constexpr const char* experts_in_racks = R"(
cluster: {node: gb200-nvl72, nodes: 64}
model: qwen3-235b-a22b
training: {sequence: 4096, global_batch: 512, parallel: {pipeline: 8, expert: 32, data: 32}}
)";

TEST(NvlinkDomains, HoldWholeExpertGroupsWhereTheyCan) {
  const JobResult roomy = placed_job(experts_in_racks, {"cluster.nodes=72"});
  EXPECT_NEAR(roomy.step_time / placed_job(experts_in_racks, {"cluster.nvlink_domain=64"}).step_time, 1, 0.02);
  EXPECT_THAT(roomy.training.value().cautions, Not(Contains(HasSubstr("straddle"))));
  EXPECT_THAT(roomy.bottleneck, Not(HasSubstr("NVLink")));
  EXPECT_THAT(placed_job(experts_in_racks, {"cluster.nodes=72", "placement=0-63"}).bottleneck, HasSubstr("3 of the 8"));
}

TEST(NvlinkDomains, AreNamedAsTheCauseWhereTheyCannot) {
  // Racks of 72, 72, 72 and 40 GPUs hold seven groups of 32.
  const JobResult job = placed_job(experts_in_racks, {});
  EXPECT_THAT(job.bottleneck, HasSubstr("1 of the 8 expert groups of 32 GPUs straddles NVLink domains"));
  EXPECT_THAT(job.bottleneck, Not(HasSubstr("bubble")));
  EXPECT_GT(time_of_part(job, Part::expert_communication), time_of_part(job, Part::pipeline_bubble));
}

TEST(Advice, NamesOnlyWhatIsOpenToTheJob) {
  const auto advice = [](const Settings& settings, Part part) {
    return remedy_for(placed_job(small_pipeline, settings), part);
  };
  EXPECT_THAT(advice({}, Part::tensor_communication), Not(HasSubstr("network")));
  EXPECT_THAT(advice({"training.parallel.tensor=16"}, Part::tensor_communication), HasSubstr("one node holds 8 GPUs"));
  EXPECT_THAT(advice({}, Part::optimizer), Not(HasSubstr("ZeRO")));
  EXPECT_THAT(advice({"training.zero=0"}, Part::optimizer), HasSubstr("ZeRO 1"));
  EXPECT_THAT(advice({}, Part::data_communication), HasSubstr("network"));
  EXPECT_THAT(advice({"cluster.nodes=1", "training.parallel.tensor=2"}, Part::data_communication),
              Not(HasSubstr("network")));
  EXPECT_THAT(advice({}, Part::pipeline_bubble), HasSubstr("virtual"));
  EXPECT_THAT(advice({"training.virtual_stages=4"}, Part::pipeline_bubble), Not(HasSubstr("virtual")));
  EXPECT_THAT(advice({}, Part::pipeline_communication), Not(HasSubstr("virtual")));
}

std::vector<JobResult> two_sends(const std::string& small, const std::string& taper) {
  return simulate(scenario_from(R"(
cluster: {node: dgx-h100, nodes: 4, network: {topology: fat-tree, nodes_per_leaf: 2}}
jobs:
  - {nodes: "0,2", tasks: [{name: large, send: 20 GB, from: 0, to: 8}]}
  - {nodes: "1,3", tasks: [{name: small, send: 20 GB, from: 0, to: 8}]}
)",
                                {"jobs.1.tasks.0.send=" + small, "cluster.network.oversubscription=" + taper}))
      .jobs;
}

TEST(SharedFabric, AQuickJobKeepsRunningUntilTheSlowestHasEnded) {
  const std::vector<JobResult> alike = two_sends("20 GB", "32");
  const std::vector<JobResult> jobs = two_sends("1 GB", "32");
  EXPECT_EQ(alike[1].steps, 1);
  EXPECT_NEAR(jobs[0].step_time / alike[0].step_time, 1, 0.01);
  EXPECT_NEAR(jobs[1].step_time / alike[0].step_time, 1.0 / 20, 0.001);
  EXPECT_EQ(two_sends("1 GB", "1")[1].steps, 1);  // they never meet
}

Settings in_two_sites(Settings settings) {
  settings.insert(settings.begin(), "cluster.sites={count: 2, bandwidth: 100 Gb/s, latency: 1 ms, in_flight: 1 GiB}");
  return settings;
}

TEST(TrainingInSites, TheOrderChoosesWhetherThePipelineOrTheDataCrosses) {
  const JobResult near = placed_job(small_pipeline, {});
  const JobResult stages = placed_job(small_pipeline, in_two_sites({}));
  const JobResult copies = placed_job(small_pipeline, in_two_sites({"training.parallel.order=tp-cp-pp-dp"}));
  EXPECT_NEAR(
      time_in_collectives(stages, Part::data_communication) / time_in_collectives(near, Part::data_communication), 1,
      0.05);
  EXPECT_GT(time_in_collectives(stages, Part::pipeline_communication),
            5 * time_in_collectives(near, Part::pipeline_communication));
  // Half of the gradients go each way in 32 bits, and half of the weights in 16.
  const double crossing = static_cast<double>(copies.training.value().parameters) * 3 / 12.5e9;
  EXPECT_THAT(copies.step_time.value(),
              testing::AllOf(testing::Gt(crossing), testing::Lt(crossing * 1.1 + near.step_time.value())));
  EXPECT_THAT(copies.bottleneck, HasSubstr("sync_every"));
}

TEST(TrainingInSites, AJobSmallerThanTheClusterTakesAsMuchOfEach) {
  const std::vector<Rank> second =
      stage_ranks(in_two_sites({"training.parallel.data=3", "training.global_batch=12"}), 1);
  EXPECT_EQ(second.front(), 32);
  EXPECT_EQ(stage_ranks(in_two_sites({"training.parallel.data=2"}), 1).front(), 16);
}

TEST(TrainingInSites, ASyncEveryHStepsAddsAnHthOfItsTimeToTheStepOfOneSite) {
  const JobResult alone =
      placed_job(small_pipeline, {"cluster.nodes=4", "training.global_batch=8", "training.parallel.order=tp-cp-pp-dp"});
  const auto added = [&](const Settings& settings) {
    const JobResult job = placed_job(small_pipeline, in_two_sites(settings));
    EXPECT_EQ(fullest_stage(job.training.value()).peak, fullest_stage(alone.training.value()).peak);
    return (job.step_time - alone.step_time).value();
  };
  const double sync = static_cast<double>(alone.training.value().parameters) * 2 / 12.5e9;
  EXPECT_NEAR(added({"training.sync_every=2"}) / (sync / 2), 1, 0.1);
  EXPECT_NEAR((added({"training.sync_every=10"}) - added({"training.sync_every=100"})) / (sync * 0.09), 1, 0.1);
  EXPECT_NEAR(added({"training.sync_every=2", "training.sync_precision=int8"}) / (sync / 4), 1, 0.1);
}

TEST(TrainingInSites, SitesThatTrainApartNeedWholeCopies) {
  for (const auto& [setting, problem] : {std::pair{"training.parallel.order=tp-cp-dp-pp", "must end in dp"},
                                         {"training.parallel.data=1", "data 1 is not a multiple of 2"},
                                         {"placement=0,4,1,5,2,6,3,7", "site by site"}}) {
    const Settings settings = in_two_sites({"training.sync_every=10", setting});
    EXPECT_THAT(input_error_of([&] { placed_job(small_pipeline, settings); }), HasSubstr(problem));
  }
  const Plan planned = plan(scenario_from(small_pipeline, in_two_sites({"training.sync_every=10"})), {}, 2, Workers(1));
  for (const JobResult& row : planned.rows) {
    EXPECT_EQ(row.training.value().training.parallel.data.value() % 2, 0);
  }
  EXPECT_THAT(placed_job(small_pipeline, {"training.sync_every=10"}).training.value().cautions,
              Contains(HasSubstr("no effect")));
}

}  // namespace
}  // namespace fabricsim
