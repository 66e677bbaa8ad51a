#include <gmock/gmock.h>

#include "report/report.hpp"
#include "support/program.hpp"

namespace fabricsim {
namespace {

std::string serving_text(std::vector<std::string> words) {
  words.insert(words.begin(), "simulate");
  const Outcome outcome = run_fabricsim(words);
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  return outcome.output;
}

TEST(SimulateServing, GivesFiguresThatAgreeWithEachOther) {
  for (const char* job : {"serve-llama-3-70b", "serve-deepseek-v3-nvl72"}) {
    const Json json = Json::parse(serving_text({job, "--json", "--set", "serving.limits={ttft: null, tpot: null}"}));
    double parts = 0;
    for (const Json& part : json["breakdown_s"]) {
      parts += part.get<double>();
    }
    EXPECT_TRUE(json["fits"].get<bool>());
    EXPECT_NEAR(parts / json["tpot_s"].get<double>(), 1, 1e-9);
    EXPECT_LT(json["tpot_range_s"][0], json["tpot_s"]);
    EXPECT_LT(json["ttft_p50_s"], json["ttft_p99_s"]);
    EXPECT_NEAR(
        json["requests_per_s"].get<double>() * json["latency_s"].get<double>() / json["concurrency"].get<double>(), 1,
        1e-3);
  }
}

TEST(SimulateServing, SaysWhatAnOverloadedClusterCarries) {
  EXPECT_THAT(serving_text({"serve-llama-3-70b", "--set", "serving.concurrency=null", "--set", "serving.rate=500"}),
              testing::HasSubstr("8 GPUs cannot carry 500 requests/s: the most is "));
}

TEST(SimulateServing, ShowWritesAJobThatGivesTheSameAnswer) {
  const ScratchFolder folder;
  folder.write("day.csv", "time,input,output\n0,500,50\n0.25,900,9\n");
  const std::string job =
      folder.write("job.yaml", "{cluster: dgx-h100, model: qwen3-30b-a3b, serving: {trace: day.csv, engine: sglang}}");
  const std::string shown = folder.write("shown.yaml", run_fabricsim({"show", job}).output);
  EXPECT_EQ(Json::parse(serving_text({shown, "--json"}))["latency_s"],
            Json::parse(serving_text({job, "--json"}))["latency_s"]);
}

TEST(SimulateServing, ItsTraceHoldsEveryTokenAndTransfer) {
  const ScratchFolder folder;
  const std::string job = folder.write("job.yaml", R"({cluster: dgx-h100, model: llama-3-8b,
      serving: {input: 300, output: 11, concurrency: 4, requests: 10, replicas: 1, prefill: {replicas: 1}}})");
  serving_text({job, "--trace", folder.path("trace.json"), "--html", folder.path("page.html")});
  int prompt_tokens = 0;
  int decoded = 0;
  int transfers = 0;
  const Json trace = Json::parse(folder.read("trace.json"));
  for (const Json& event : trace["traceEvents"]) {
    if (event["ph"] == "X") {
      prompt_tokens += event["args"]["prompt tokens"].get<int>();
      decoded += event["args"]["steps"].get<int>() * event["args"]["decoding requests"].get<int>();
    }
    transfers += event["name"] == "KV transfer" && event["ph"] == "b" ? 1 : 0;
  }
  EXPECT_EQ(prompt_tokens, 10 * 300);
  EXPECT_EQ(decoded, 10 * 10);
  EXPECT_EQ(transfers, 10);
  EXPECT_THAT(folder.read("page.html"), testing::HasSubstr("Requests over time"));
}

}  // namespace
}  // namespace fabricsim
