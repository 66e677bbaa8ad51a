#include "commands/commands.hpp"

#include <gmock/gmock.h>

#include <filesystem>
#include <stop_token>

#include "support/program.hpp"
#include "support/scenarios.hpp"

namespace fabricsim {
namespace {

using testing::HasSubstr;
using Given = decltype(Arguments::values);

Report run_named(const std::string& name, Given given, const Context& context = {test_catalog()}) {
  return run_command(command_named(all_commands(), name), {std::move(given)}, context);
}

TEST(Commands, HandBackTheirFilesAndWriteNone) {
  const ScratchFolder folder;
  const Report report = run_named(
      "simulate", {{"JOB", {"overlap-tasks"}}, {"--html", {folder.path("page")}}, {"--trace", {folder.path("trace")}}});
  EXPECT_THAT(report.attachments.at("html"), HasSubstr("<svg"));
  EXPECT_TRUE(Json::parse(report.attachments.at("trace")).contains("traceEvents"));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Commands, StopInTheMiddleOfTheirWork) {
  const std::vector<std::string> job{"llama-3-8b-lora"};
  const std::map<std::string, Given> long_runs{
      {"plan", {{"JOB", job}, {"--top", {"1"}}}},
      {"size", {{"JOB", job}, {"--deadline", {"30d"}}, {"--set", {"training.tokens=1B"}}}},
      {"compare", {{"JOB", {job[0], job[0]}}}},
      {"export-control", {{"JOB", job}}},
      {"simulate", {{"JOB", job}, {"--sensitivity", {}}}},
      {"collective", {{"CLUSTER", {"dgx-h100"}}}},
      {"sweep", {{"JOB", job}, {"--vary", {"training.lora.rank=1..64"}}}}};
  for (const auto& [name, given] : long_runs) {
    std::stop_source source;
    const Progress stops_when_first_heard([&](double /*share*/) { source.request_stop(); }, source.get_token());
    EXPECT_THROW(run_named(name, given, {.catalog = test_catalog(), .progress = stops_when_first_heard}), Cancelled)
        << name;
  }
}

TEST(Commands, NameTheOptionsThatAStudySpeaksOf) {
  const auto far_rank = [] { run_named("collective", {{"CLUSTER", {"dgx-h100"}}, {"--ranks", {"0,8"}}}); };
  EXPECT_THAT(input_error_of(far_rank), testing::StartsWith("--ranks: there is no rank 8"));
  const auto no_end = [] {
    run_named("size", {{"JOB", {"resnet-50"}}, {"--deadline", {"1d"}}, {"--set", {"training.tokens=null"}}});
  };
  EXPECT_THAT(input_error_of(no_end), HasSubstr("as in --set training.tokens="));
}

class RowsInMemory : public SweepStore {
 public:
  void resume(SweepResult& sweep) override { sweep.rows = rows; }
  void add(Count index, const Json& row) override { EXPECT_TRUE(rows.emplace(index, row).second) << index; }

  decltype(SweepResult::rows) rows;
};

TEST(Commands, AStoppedSweepResumesFromItsStoreAndSaysSoInTheLog) {
  const Given sweep{{"JOB", {"overlap-tasks"}}, {"--vary", {"name=a,b,c,d"}}, {"--threads", {"1"}}};
  RowsInMemory store;
  std::stop_source source;
  const auto stop_halfway = [&](double share) { return share >= 0.5 && source.request_stop(); };
  std::string heard;
  Context context{test_catalog(), [&](Severity /*severity*/, const std::string& text) { heard += text; },
                  Progress(stop_halfway, source.get_token()), &store};
  EXPECT_THROW(run_named("sweep", sweep, context), Cancelled);
  context.progress = {};
  EXPECT_EQ(run_named("sweep", sweep, context).json, run_named("sweep", sweep).json);
  EXPECT_EQ(heard, "resuming after 2 of 4 rows");
}

TEST(Commands, ASweepMayVaryTwoKeysThatEachNeedTheOther) {
  const Given sweep{{"JOB", {"overlap-tasks"}}, {"--vary", {"correction.label=a,b", "correction.factor=2"}}};
  const Json rows = run_named("sweep", sweep).json["results"];
  EXPECT_TRUE(rows.at(1).contains("step_time_s")) << rows;
}

}  // namespace
}  // namespace fabricsim
