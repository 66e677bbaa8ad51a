#include "fuzz.hpp"
#include "input/chakra/chakra_file.hpp"
#include "workload/trace/trace_steps.hpp"

/// The file serves as both ranks of a job, each sending to the other, so that matching is reached too.
void fabricsim::fuzz(std::string_view bytes) {
  const std::string plain = gunzipped(std::string(bytes), Count{1} << 16, "input");
  Trace trace{{parse_chakra(plain, "input")}};
  require(std::ssize(trace.ranks[0].nodes) == chakra_node_count(plain, "input"));
  trace.ranks.push_back(trace.ranks[0]);
  for (TraceNode& node : trace.ranks[1].nodes) {
    node.peer ^= 1;
  }
  const TraceSteps matched = match_ranks(trace);
  require(matched.order.size() == matched.steps.size());
  std::vector<bool> done(matched.steps.size());
  for (const std::int32_t step : matched.order) {
    for (const std::int32_t earlier : matched.steps[step].after) {
      require(done[earlier]);
    }
    done[step] = true;
  }
}
