#include "input/launch/torchtitan/pipeline.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace fabricsim::launch {
namespace {

/// The embedding and the output each count as `less` layers, and the first stages take what is left over.
std::vector<int> titan_split(Count layers, Count chunks, Count first_less, Count last_less) {
  const Count places = layers + first_less + last_less;
  std::vector<int> counts;
  for (Count chunk = 0; chunk < chunks && chunks <= layers + 2; ++chunk) {
    const Count less = (chunk == 0 ? first_less : 0) + (chunk == chunks - 1 ? last_less : 0);
    counts.push_back(static_cast<int>(places / chunks + (chunk < places % chunks ? 1 : 0) - less));
  }
  return std::ranges::all_of(counts, [](int count) { return count >= 0; }) ? counts : std::vector<int>{};
}

}  // namespace

void add_titan_pipeline(LaunchedJob& job, ToolSettings& settings, const Tree* named_parts) {
  const auto name = [](const char* key) { return std::string("parallelism.pipeline_parallel_") + key; };
  const std::string written = settings.text(name("schedule"), "1F1B");
  const bool is_single = same_name(written, "1F1B") || same_name(written, "GPipe");
  if (same_name(written, "GPipe") || same_name(written, "InterleavedZeroBubble")) {
    job.set("training.schedule", is_single ? "gpipe" : "zero-bubble");
  } else if (!is_single && !same_name(written, "Interleaved1F1B")) {
    job.unmodelled.push_back(settings.quoted(name("schedule")) + ", which is simulated as interleaved 1F1B");
  }
  job.set("training.micro_batch", settings.degree(name("microbatch_size")), settings.location(name("microbatch_size")));
  std::vector<int> named;
  for (const Tree& part : named_parts != nullptr ? named_parts->children : std::vector<Tree>{}) {
    named.push_back(static_cast<int>(
        std::ranges::count_if(part.children, [](const Tree& module) { return module.text.starts_with("layers."); })));
  }
  const Count first = settings.count(name("first_stage_less_layers")).value_or(1);
  const Count last = settings.count(name("last_stage_less_layers")).value_or(1);
  const std::optional<Count> each = settings.count(name("layers_per_stage"), 1);
  const Count usual_chunks = settings.degree(name("degree")) * (is_single ? 1 : 2);
  job.stage_layers = [=](int layers) {
    return named.empty()
               ? titan_split(layers, each ? ceil_div(layers + first + last, *each) : usual_chunks, first, last)
               : named;
  };
}

}  // namespace fabricsim::launch
