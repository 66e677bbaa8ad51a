#include <gmock/gmock.h>

#include "cli/arguments.hpp"
#include "cli/progress_bar.hpp"
#include "support/program.hpp"
#include "support/scenarios.hpp"

// The commands that describe the program itself: show, presets, schema and completion.
namespace fabricsim {
namespace {

/// Scenarios that use the corners of the format.
const std::vector<std::string> unusual_scenarios{
    "cluster: {groups: [{node: dgx-h100, nodes: 1}, {node: dgx-a100, nodes: 1}], degraded: [{gpu: 3, speed: 0.7}]}\n"
    "model: {base: llama-3-8b, name: 'null'}\ntraining: {framework: fsdp, lora: {rank: 8}}\n",
    "cluster: {node: dgx-1-v100, nodes: 2, nvlink_cap: 100 GB/s}\n"
    "tasks: [{name: 'a: b, #c', collective: all-reduce, size: 1000001 B, ranks: 0-11}, {name: c, compute: 1.5 ms, "
    "after: ['a: b, #c']}]\n",
    "cluster: {node: dgx-h100, nodes: 4, network: {kind: roce, oversubscription: 3, nodes_per_leaf: 2}}\n"
    "jobs: [{nodes: '0,2', model: gpt2, training: {framework: ddp}}, {nodes: '1,3', tasks: [{name: s, send: 1 GiB, "
    "from: 0, to: 8}]}]\n",
};

Json answer_without_assumptions(const std::string& job) {
  const Outcome outcome = run_fabricsim({"simulate", job, "--json"});
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  Json answer = Json::parse(outcome.output);
  answer.erase("assumed");
  return answer;
}

TEST(Show, ReadsBackToTheSameAnswerAndTheSameText) {
  const ScratchFolder folder;
  std::vector<std::string> jobs{"llama-3-70b", "llama-65b", "llama-3-8b-lora", "resnet-50", "deepseek-v3"};
  for (const std::string& scenario : unusual_scenarios) {
    jobs.push_back(folder.write(std::to_string(jobs.size()) + ".yaml", scenario));
  }
  for (const std::string& job : jobs) {
    SCOPED_TRACE(job);
    const std::string shown = folder.write("shown.yaml", run_fabricsim({"show", job}).output);
    EXPECT_EQ(answer_without_assumptions(shown), answer_without_assumptions(job));
    EXPECT_EQ(run_fabricsim({"show", shown}).output, folder.read("shown.yaml"));
  }
}

TEST(Show, FillsDefaultsThatDependOnOtherKeys) {
  const Json shown = Json::parse(run_fabricsim({"show", "dgx-h100", "--set", "cluster.nodes=4", "--set", "model=gpt2",
                                                "--set", "training.parallel.tensor=2", "--json"})
                                     .output);
  EXPECT_EQ(shown["training"]["parallel"]["data"], 4 * 8 / 2);
  EXPECT_EQ(shown["model"]["head_dim"], 768 / 12);
  EXPECT_EQ(shown["cluster"]["network"]["routing"], "adaptive");
  EXPECT_EQ(shown["cluster"]["node"]["gpu"]["sms"], 132);
}

TEST(Presets, EachIsListedWithADescription) {
  const Json presets = Json::parse(run_fabricsim({"presets", "--json"}).output)["results"];
  for (const Json& preset : presets) {
    EXPECT_NE(preset["description"], "") << preset["file"];
  }
  EXPECT_EQ(std::ranges::count(presets, "nodes", [](const Json& one) { return one["kind"]; }),
            std::ssize(test_catalog().names("topologies/nodes")));
  EXPECT_THAT(run_fabricsim({"presets", "models"}).output,
              testing::AllOf(testing::HasSubstr("gpt2"), testing::Not(testing::HasSubstr("dgx-h100"))));
  EXPECT_THAT(run_fabricsim({"presets", "node"}).errors, testing::HasSubstr("'nodes'"));
}

TEST(Schema, TheCommittedReferenceIsCurrent) {
  const Outcome outcome = run_shell("fabricsim schema --markdown | diff docs/scenario.md -");
  EXPECT_EQ(outcome.status, 0) << "Run: build/fabricsim schema --markdown > docs/scenario.md\n" << outcome.output;
}

/// Debian's validator. The script prints the files that it refuses.
std::string refused_by_schema(const std::string& files) {
  const Outcome outcome = run_shell("/usr/bin/python3 tests/cli/validate.py <(fabricsim schema) " + files);
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  return outcome.output;
}

TEST(Schema, AcceptsEveryExampleAndWhatShowPrints) {
  const ScratchFolder folder;
  for (std::size_t index = 0; index < unusual_scenarios.size(); ++index) {
    const std::string job = folder.write(std::to_string(index) + ".yaml", unusual_scenarios[index]);
    folder.write(std::to_string(index) + "-shown.yaml", run_fabricsim({"show", job}).output);
  }
  EXPECT_EQ(refused_by_schema("workloads/*.yaml topologies/clusters/*.yaml " + folder.path("*.yaml")), "");
}

TEST(Schema, RefusesWhatTheReaderRefuses) {
  const ScratchFolder folder;
  std::vector<std::string> files;
  for (const char* scenario :
       {"training: {global_bach: 128}", "cluster: {node: {base: dgx-h100, nic_speed: 400}}", "cluster: {nodes: 0}",
        "training: {recompute: some}", "tasks: [{compute: 1 ms}]", "cluster: {groups: [{node: {gpus: many}}]}"}) {
    EXPECT_NE(input_error_of([&] { scenario_from(scenario); }), "");
    files.push_back(folder.write(std::to_string(files.size()) + ".yaml", scenario));
  }
  EXPECT_EQ(split(refused_by_schema(join(files, " ")), '\n').size(), files.size() + 1);
}

/// What Tab offers after `line`, in a folder that holds only mine.yaml.
std::vector<std::string> completions(const std::string& line) {
  const ScratchFolder folder;
  folder.write("mine.yaml", "");
  const Outcome outcome =
      run_shell("cd " + folder.path() + "\nsource <(fabricsim completion)\nCOMP_WORDS=(fabricsim " + line +
                ")\nCOMP_CWORD=$((${#COMP_WORDS[@]} - 1))\n_fabricsim\necho -n \"${COMPREPLY[*]}\"");
  EXPECT_EQ(outcome.errors, "");
  return split(outcome.output, ' ');
}

TEST(Completion, OffersEveryCommandAndItsOptions) {
  const std::vector<std::string> commands = completions("''");
  for (const Command& command : terminal_commands()) {
    EXPECT_THAT(commands, testing::Contains(command.name));
    const std::vector<std::string> offered = completions(command.name + " --");
    for (const Option& option : options_of(command)) {
      EXPECT_EQ(std::ranges::count(offered, option.name), option.name.starts_with("--") ? 1 : 0) << option.name;
    }
  }
}

TEST(Completion, OffersPresetsFilesChoicesAndKeysWhereEachBelongs) {
  using testing::ElementsAre;
  EXPECT_THAT(completions("simulate ''"), testing::IsSupersetOf({"llama-3-70b", "mine.yaml"}));
  EXPECT_THAT(completions("topology dgx-h1"), ElementsAre("dgx-h100"));
  EXPECT_THAT(completions("simulate mine.yaml --html ''"), ElementsAre("mine.yaml"));
  EXPECT_THAT(completions("collective mine.yaml --op all-r"), ElementsAre("all-reduce"));
  EXPECT_THAT(completions("simulate mine.yaml --set training.glo"), ElementsAre("training.global_batch="));
  EXPECT_THAT(completions("gpu h200 --set memory.band"), ElementsAre("memory.bandwidth="));
}

TEST(ProgressLine, GivesTheTimeLeftAtThePaceSoFar) {
  EXPECT_EQ(progress_line("plan", 0.25, Seconds(10)), "plan [######------------------]  25%, 30 s left");
  EXPECT_EQ(progress_line("plan", 0, Seconds(10)), "plan [------------------------]   0%");
}

}  // namespace
}  // namespace fabricsim
