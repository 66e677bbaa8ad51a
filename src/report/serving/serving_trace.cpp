#include "report/serving/serving_trace.hpp"

#include <fmt/core.h>

#include <set>

#include "core/format.hpp"
#include "report/report.hpp"

namespace fabricsim {
namespace {

class ServingTraceWriter {
 public:
  void name_process(int process, const std::string& name) {
    add({{"ph", "M"}, {"name", "process_name"}, {"pid", process}, {"tid", 0}, {"args", {{"name", name}}}});
  }

  void add_run(const server::LoggedRun& run) {
    const int process = run.replica + 1;
    if (named_.insert(process).second) {
      name_process(process, fmt::format("replica {}", run.replica));
    }
    const char* name = run.prompt_tokens == 0 ? "decode" : run.decodes == 0 ? "prefill" : "prefill and decode";
    add({{"ph", "X"},
         {"name", name},
         {"pid", process},
         {"tid", 0},
         {"ts", run.start / microsecond},
         // A little short, so that rounding never makes two overlap.
         {"dur", (run.end - run.start) / microsecond * 0.9999},
         {"args", {{"steps", run.steps}, {"decoding requests", run.decodes}, {"prompt tokens", run.prompt_tokens}}}});
    add({{"ph", "C"},
         {"name", "requests"},
         {"pid", process},
         {"ts", run.start / microsecond},
         {"args", {{"running", run.running}, {"waiting", run.waiting}}}});
    add({{"ph", "C"},
         {"name", "cache"},
         {"pid", process},
         {"ts", run.end / microsecond},
         {"args", {{"GiB", run.cache / gibibyte}}}});
  }

  /// Spans of one category may overlap, and the viewer stacks them.
  void add_span(const char* category, const std::string& name, int process, Count id, Seconds start, Seconds end) {
    for (const auto& [phase, time] : {std::pair{"b", start}, {"e", end}}) {
      add({{"ph", phase},
           {"cat", category},
           {"name", name},
           {"id", id},
           {"pid", process},
           {"tid", 0},
           {"ts", time / microsecond}});
    }
  }

  std::string finish() && { return "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[" + text_ + "\n]}\n"; }

 private:
  void add(const Json& event) { text_.append(text_.empty() ? "\n" : ",\n").append(event.dump()); }

  std::string text_;
  std::set<int> named_;
};

}  // namespace

ChromeTrace serving_trace(const server::CellRun& log) {
  constexpr Count most_requests = 20'000;
  ServingTraceWriter writer;
  writer.name_process(0, "requests");
  for (const server::LoggedRun& run : log.runs) {
    writer.add_run(run);
  }
  const Seconds end = log.runs.back().end;
  for (Count id = 0; id < std::ssize(log.transfers) && log.transfers[id].start <= end; ++id) {
    const server::LoggedTransfer& transfer = log.transfers[id];
    writer.add_span("transfer", "KV transfer", transfer.from + 1, id, transfer.start, transfer.end);
  }
  const Count requests = std::min(most_requests, std::ssize(log.measured));
  for (Count id = 0; id < requests && log.measured[id].arrival <= end; ++id) {
    const server::Served& request = log.measured[id];
    writer.add_span("request", "waits", 0, id, request.arrival, request.started);
    writer.add_span("request", "prefills", 0, id, request.started, request.first_token);
    writer.add_span("request", "decodes", 0, id, request.first_token, request.end);
  }
  const bool is_whole = log.is_log_whole && requests == std::ssize(log.measured);
  return {std::move(writer).finish(), is_whole ? ""
                                               : fmt::format("The trace holds the first {} of the run, and at most {}.",
                                                             human(end), counted(most_requests, "request"))};
}

}  // namespace fabricsim
