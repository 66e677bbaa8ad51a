#include "support/program.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <csignal>

#include "cli/arguments.hpp"
#include "cli/interrupts.hpp"

namespace fabricsim {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr const char* minimal_job =
    "cluster: {node: dgx-h100, nodes: 4}\nmodel: llama-3-8b\ntraining: {global_batch: 128}\n";

class Program : public testing::Test {
 protected:
  Outcome simulate_with(const std::string& rest) const {
    return run_shell("cd " + folder_.path() + "\nfabricsim simulate job.yaml " + rest);
  }

  ScratchFolder folder_;
  std::string job_ = folder_.write("job.yaml", minimal_job);
};

TEST_F(Program, ThreeLinesAreAJobFromAnyFolder) {
  const Outcome outcome = simulate_with("--json");
  ASSERT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_EQ(outcome.errors, "");
  const Json answer = Json::parse(outcome.output);
  EXPECT_EQ(answer["gpus"], 32);
  EXPECT_EQ(answer["parameters"], 8'030'261'248);
  const double sequence = std::stod(answer["assumed"]["training.sequence"].get<std::string>());
  EXPECT_NEAR(answer["tokens_per_s"].get<double>() * answer["step_time_s"].get<double>(), 128 * sequence, 1e-3);
  for (const char* key : {"mfu", "peak_memory_bytes", "fits", "breakdown_s", "bottleneck"}) {
    EXPECT_TRUE(answer.contains(key)) << key;
  }
}

TEST_F(Program, EverySpellingOfASpeedGivesTheSameAnswer) {
  const std::string answer = simulate_with("--json --set 'cluster.node.nic_speed=100 Gb/s'").output;
  EXPECT_EQ(simulate_with("--json --set cluster.node.nic_speed=100Gbps").output, answer);
  EXPECT_EQ(simulate_with("--json --set 'cluster.node.nic_speed=12.5 GB/s'").output, answer);
  EXPECT_NE(simulate_with("--json --set 'cluster.node.nic_speed=100 GB/s'").output, answer);
}

TEST_F(Program, TheScenariosOwnNameLeadsTheReport) {
  EXPECT_THAT(simulate_with("--set 'name=Quote B'").output, testing::StartsWith("Quote B: llama-3-8b on 4 nodes"));
}

TEST_F(Program, NotFittingIsAnAnswer) {
  const Outcome outcome = simulate_with("--set model=llama-3-405b");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.output, HasSubstr("does not fit"));
}

TEST_F(Program, ALayoutThatCannotExistShowsItsLineAndArithmetic) {
  folder_.write(
      "job.yaml",
      "cluster: {node: dgx-h100, nodes: 4}\nmodel: llama-3-8b\ntraining:\n  parallel: {tensor: 8, pipeline: 3}\n");
  const Outcome outcome = simulate_with("");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.output, "");
  EXPECT_THAT(outcome.errors, AllOf(HasSubstr("job.yaml:4: training.parallel"), HasSubstr("24"), HasSubstr("32")));
}

TEST_F(Program, BadArgumentsExit2WithTheLikelyFix) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{}, "a command is needed"},
      {{"simulte"}, "did you mean 'simulate'?"},
      {{"simulate"}, "JOB is required"},
      {{"simulate", job_, "--exakt"}, "did you mean '--exact'?"},
      {{"simulate", job_, "--set", "cluster.nodes"}, "KEY=VALUE"},
      {{"simulate", job_, "--json", "--csv"}, "keep one"},
      {{"simulate", "missing.yaml"}, "no file 'missing.yaml'"},
      {{"simulate", folder_.write("empty.yaml", "")}, "empty.yaml"},
      {{"simulate", "dgx-h100"}, "nothing to run"},
      {{"simulate", job_, "--output", folder_.path("missing/out.txt")}, "folder is missing"}};
  for (const auto& [arguments, message] : cases) {
    const Outcome outcome = run_fabricsim(arguments);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.errors, HasSubstr(message));
  }
}

TEST_F(Program, OutputIsWrittenWholeOrNotAtAll) {
  ASSERT_EQ(simulate_with("--json --output out.json").output, "");
  const std::string written = folder_.read("out.json");
  EXPECT_EQ(written, simulate_with("--json").output);

  EXPECT_EQ(simulate_with("--output out.json --set cluster.nodes=0").status, 2);
  const Outcome full =
      run_shell("cd " + folder_.path() + "\nulimit -f 1\nfabricsim simulate job.yaml --output out.json");
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.errors, HasSubstr("cannot write out.json"));
  EXPECT_EQ(folder_.read("out.json"), written);
  EXPECT_EQ(run_shell("ls -A " + folder_.path()).output, "job.yaml\nout.json\n");
}

TEST_F(Program, AFullDiskOrAClosedPipeIsACleanError) {
  const Outcome full = simulate_with(">/dev/full");
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.errors, HasSubstr("No space left"));
  const Outcome closed = run_shell("exec 3> >(true)\nwait $!\nfabricsim simulate " + job_ + " >&3");
  EXPECT_EQ(closed.status, 1);
  EXPECT_THAT(closed.errors, HasSubstr("Broken pipe"));
}

TEST(Help, EveryCommandShowsAnExample) {
  for (const Command& command : terminal_commands()) {
    const Outcome outcome = run_fabricsim({command.name, "--help"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.output, HasSubstr("Example:\n  fabricsim " + command.name));
  }
  EXPECT_THAT(run_fabricsim({"--version"}).output, testing::MatchesRegex("fabricsim [0-9.]+\n"));
}

TEST_F(Program, CtrlCEndsALongCommandAndLeavesTheOldFile) {
  folder_.write("out", "old");
  const Outcome outcome = run_shell("cd " + folder_.path() + R"(
set -m
fabricsim sweep job.yaml --vary training.global_batch=128..100000 --output out &
until [[ -s out.journal ]]; do sleep 0.01; done
kill -INT $!
wait $!
echo $? $(ls -A))");
  EXPECT_EQ(outcome.output, "130 job.yaml out out.journal\n");
  EXPECT_EQ(folder_.read("out"), "old");
}

TEST_F(Program, AnInterruptRemovesTheFileThatIsBeingWritten) {
  const auto die_while_writing = [&] {
    clear_up_on_interrupts();
    const RemovedOnInterrupt guard(job_);
    std::raise(SIGTERM);
  };
  EXPECT_EXIT(die_while_writing(), testing::KilledBySignal(SIGTERM), "");
  EXPECT_FALSE(std::filesystem::exists(job_));
}

}  // namespace
}  // namespace fabricsim
