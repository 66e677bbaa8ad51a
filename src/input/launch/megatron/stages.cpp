#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "input/launch/megatron/arguments.hpp"

namespace fabricsim::launch {
namespace {

/// The layers between the bars of a layout or of a hybrid pattern; none if there are no bars.
std::vector<int> written_chunks(ToolSettings& arguments) {
  const std::string layout = expanded_pattern(arguments, "pipeline_model_parallel_layout");
  const std::string hybrid = arguments.text("hybrid_layer_pattern");
  std::vector<int> chunks{0};
  for (const char letter : layout.empty() ? hybrid.substr(0, hybrid.find('/')) : layout) {
    if (letter == '|') {
      chunks.push_back(0);
    } else if (letter == 't' || layout.empty()) {
      ++chunks.back();
    }
  }
  return chunks.size() > 1 ? chunks : std::vector<int>{};
}

/// The arguments that split layers by count.
struct CountedSplit {
  Count stages = 1;
  Count virtual_stages = 1;
  std::optional<Count> first;  ///< the layers of the first stage
  std::optional<Count> last;
  Count embedding = 0;  ///< 1 if it takes the place of a layer
  Count loss = 0;

  /// None if the layers do not divide, which Megatron-LM refuses.
  std::vector<int> chunks(int layers) const {
    const Count others = stages - (first ? 1 : 0) - (last ? 1 : 0);
    const Count each = (layers + embedding + loss - first.value_or(0) - last.value_or(0)) / std::max<Count>(others, 1);
    if (stages * virtual_stages > layers + 2) {
      return {};
    }
    std::vector<int> counts;
    for (Count chunk = 0; chunk < stages * virtual_stages; ++chunk) {
      const Count stage = chunk % stages;
      const Count of_later_stage = stage == stages - 1 ? last.value_or(each) : each;
      counts.push_back(static_cast<int>((stage == 0 ? first.value_or(each) : of_later_stage) / virtual_stages));
    }
    counts.front() -= static_cast<int>(embedding);
    counts.back() -= static_cast<int>(loss);
    const bool is_whole = std::accumulate(counts.begin(), counts.end(), Count{0}) == layers;
    return is_whole && std::ranges::min(counts) >= 0 ? counts : std::vector<int>{};
  }
};

CountedSplit counted_split(ToolSettings& arguments, Count stages) {
  arguments.rename("num_virtual_stages_per_pipeline_rank", "virtual_pipeline_model_parallel_size");
  CountedSplit split{.stages = stages,
                     .virtual_stages = arguments.degree("virtual_pipeline_model_parallel_size"),
                     .first = arguments.count("decoder_first_pipeline_num_layers"),
                     .last = arguments.count("decoder_last_pipeline_num_layers"),
                     .embedding = arguments.flag("account_for_embedding_in_pipeline_split") ? 1 : 0,
                     .loss = arguments.flag("account_for_loss_in_pipeline_split") ? 1 : 0};
  if (const std::optional<Count> each = arguments.count("num_layers_per_virtual_pipeline_stage", 1)) {
    const Count places = arguments.degree("num_layers") + split.embedding + split.loss;
    split.virtual_stages = std::max<Count>(1, places / stages / *each);
  }
  return split;
}

}  // namespace

void add_megatron_stages(LaunchedJob& job, ToolSettings& arguments) {
  const Count stages = arguments.degree("pipeline_model_parallel_size");
  const std::vector<int> written = written_chunks(arguments);
  const CountedSplit split = counted_split(arguments, stages);
  const bool overlaps_sends = arguments.flag("overlap_p2p_comm", true);
  if (stages == 1) {
    return;
  }
  if (std::ssize(written) % stages != 0) {
    arguments.refuse(
        arguments.has("hybrid_layer_pattern") ? "hybrid_layer_pattern" : "pipeline_model_parallel_layout",
        fmt::format("has {} parts between its bars; give a multiple of the pipeline's {}", written.size(), stages));
  }
  const Count virtual_stages = written.empty() ? split.virtual_stages : std::ssize(written) / stages;
  if (virtual_stages > 1) {
    job.set("training.virtual_stages", virtual_stages, arguments.location("num_layers_per_virtual_pipeline_stage"));
    job.turn("overlap.pipeline", overlaps_sends);
  }
  job.stage_layers = [=](int layers) { return written.empty() ? split.chunks(layers) : written; };
  // The simulation runs rounds of one to two micro-batches for each stage.
  constexpr const char* round = "microbatch_group_size_per_vp_stage";
  if (arguments.count(round) >= 2 * stages && virtual_stages > 1) {
    job.unmodelled.push_back(arguments.quoted(round));
  }
}

}  // namespace fabricsim::launch
