#include <fmt/core.h>

#include <algorithm>

#include "core/format.hpp"
#include "core/text.hpp"
#include "input/launch/megatron/arguments.hpp"
#include "input/plain_text.hpp"

namespace fabricsim::launch {
namespace {

struct LoggedStep {
  double seconds = 0;
  std::optional<double> batch;
};

/// The number after a label, as in `global batch size:  1024 |`.
std::optional<double> number_after_label(std::string_view line, std::string_view label) {
  const std::size_t at = line.find(label);
  const Words rest = at == std::string_view::npos ? Words{} : words_of(line.substr(at + label.size()));
  return rest.empty() ? std::nullopt : number_in(rest.front());
}

/// Python's text for a value: `None`, `True`, `['a', 'b']`, or anything else as it is.
std::vector<std::string> printed_values(std::string_view text) {
  if (text == "None" || text == "[]" || text.empty()) {
    return {};
  }
  if (!text.starts_with("['") || !text.ends_with("']")) {
    return {std::string(text)};
  }
  std::string items(text.substr(1, text.size() - 2));
  std::erase(items, '\'');
  return split(items, ',');
}

/// `  num_layers ........ 32`, after whatever the launcher puts before each line.
void add_argument(ToolSettings& arguments, std::string_view line, int number) {
  const Words words = words_of(line);
  const auto dots = std::ranges::find_if(
      words, [](std::string_view word) { return word.find_first_not_of('.') == std::string_view::npos; });
  if (dots != words.end() && dots != words.begin()) {
    const std::string name(*(dots - 1));
    const std::string_view value = trimmed(line.substr(dots->data() + dots->size() - line.data()));
    arguments.put(lower_case(name), {.values = printed_values(value), .spelling = name, .line = number});
  }
}

/// The median, without the first report, which holds the start. In a ramp, only steps of the last batch count.
void add_step_time(LaunchedJob& job, const std::vector<LoggedStep>& steps, std::optional<double> batch) {
  std::vector<double> times;
  for (std::size_t index = steps.size() > 1 ? 1 : 0; index < steps.size(); ++index) {
    if (steps[index].batch == steps.back().batch) {
      times.push_back(steps[index].seconds);
    }
  }
  std::ranges::sort(times);
  job.step_time = Seconds((times[times.size() / 2] + times[(times.size() - 1) / 2]) / 2);
  if (const std::optional<double> last = steps.back().batch; last && last != batch) {
    job.set("training.global_batch", fmt::format("{}", *last));
    job.assumed.push_back(fmt::format("The global batch is the {} of the log's last step.", *last));
  }
  if (steps.size() == 1) {
    job.warnings.emplace_back("The log reports one step time, which includes the start of the run.");
  }
}

}  // namespace

bool is_megatron_log(std::string_view text) {
  return text.find(" hidden_size ....") != std::string_view::npos ||
         text.find("elapsed time per iteration") != std::string_view::npos;
}

LaunchedJob read_megatron_log(std::string_view text, const std::string& file) {
  constexpr std::size_t most_arguments = 10'000;
  ToolSettings arguments(file);
  std::vector<LoggedStep> steps;
  bool is_in_list = true;
  LineReader lines(text);
  while (const auto line = lines.next()) {
    const std::optional<double> milliseconds = number_after_label(*line, "elapsed time per iteration (ms):");
    const double seconds =
        number_after_label(*line, "elapsed time per iteration (s):").value_or(milliseconds.value_or(0) / 1000);
    if (line->find("- arguments -") != std::string_view::npos) {
      arguments.all().clear();  // of a restarted run, the last counts
      steps.clear();
      is_in_list = true;
    } else if (line->find("- end of arguments -") != std::string_view::npos) {
      is_in_list = false;
    } else if (seconds > 0) {
      steps.push_back({seconds, number_after_label(*line, "global batch size:")});
    } else if (line->find("> padded vocab (size: ") != std::string_view::npos) {
      const std::string_view size = line->substr(line->find("(size:") + 6);
      arguments.put("vocab_size", {{std::string(trimmed(size.substr(0, size.find(')'))))}, "vocab", lines.number()});
    } else if (is_in_list && arguments.all().size() < most_arguments) {
      add_argument(arguments, *line, lines.number());
    }
  }
  if (!arguments.has("hidden_size")) {
    throw InputError({file}, "", "the log lacks its list of arguments; give it from its start, as rank 0 printed it");
  }
  LaunchedJob job = megatron_job(arguments, false);
  job.gpus = arguments.count("world_size", 1);
  if (steps.empty()) {
    job.warnings.emplace_back("The log has no step times, which the last rank prints.");
  } else {
    add_step_time(job, steps, arguments.number("global_batch_size"));
  }
  std::ranges::move(unmodelled_in_log(arguments), std::back_inserter(job.unmodelled));
  return job;
}

}  // namespace fabricsim::launch
