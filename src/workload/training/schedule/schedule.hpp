#pragma once

#include <string>
#include <vector>

#include "core/enum_names.hpp"

// A schedule is data: which stage holds each chunk, and each stage's list of passes. The graph, the memory and the
// bounds are derived from those. A new one is a file that defines `const ScheduleRule IDENTIFIER_rule`, and its
// line in the list.
namespace fabricsim {

// Each schedule's identifier, and its name in `training.schedule`.
#define FABRICSIM_SCHEDULES(SCHEDULE)  \
  SCHEDULE(gpipe, "gpipe")             \
  SCHEDULE(one_f_one_b, "1f1b")        \
  SCHEDULE(interleaved, "interleaved") \
  SCHEDULE(zero_bubble, "zero-bubble") \
  SCHEDULE(dualpipe, "dualpipe")

#define FABRICSIM_ENUMERATOR(identifier, name) identifier,
enum class Schedule { FABRICSIM_SCHEDULES(FABRICSIM_ENUMERATOR) };
#undef FABRICSIM_ENUMERATOR

#define FABRICSIM_NAME(identifier, name) name,
constexpr auto names_of(Schedule /*tag*/) { return std::array{FABRICSIM_SCHEDULES(FABRICSIM_NAME)}; }
#undef FABRICSIM_NAME

enum class Direction { forward, backward, weight_gradients };

/// One micro-batch through one chunk of layers.
struct Pass {
  Direction direction = Direction::forward;
  int micro_batch = 0;  ///< counted within its lane; a chunk meets them in order
  int chunk = 0;
  int lane = 0;
  int beside = 0;  ///< how many of the stage's next passes run beside this one
};

struct PipelineShape {
  int stages = 1;
  int virtual_stages = 1;
  int micro_batches = 1;  ///< of all lanes together

  int chunks() const { return stages * virtual_stages; }
};

/// All of a stage's passes, or at least those up to the moment at which it holds most.
enum class Extent { whole, opening };

struct ScheduleRule {
  /// Copies of the model in the pipeline. Each takes an equal share of the micro-batches.
  int lanes = 1;
  /// Whether weight gradients are passes of their own.
  bool splits_backward = false;
  /// Whether any pass has `beside`, so that its traffic hides behind another's kernels.
  bool pairs_passes = false;
  bool takes_virtual_stages = true;
  int default_virtual_stages = 1;

  /// Each lane visits every stage. Consecutive chunks lie on one stage or on neighbours, as the last and the first are.
  int (*stage_of)(const PipelineShape& shape, int chunk, int lane) = nullptr;
  std::vector<Pass> (*passes_of)(const PipelineShape& shape, int stage, Extent extent) = nullptr;
  /// What the shape lacks for this schedule, or nothing. Null if any shape will do.
  std::string (*problem)(const PipelineShape& shape) = nullptr;

  /// Its name in torch.distributed.pipelining, if it has one.
  const char* pytorch_name = nullptr;
};

const ScheduleRule& rule_of(Schedule schedule);

/// `1f1b` and `interleaved` are one order, which a job gets unless it asks for another.
bool is_default_order(Schedule schedule);
/// Of those two names, the one that suits the virtual stages; any other schedule as it is.
Schedule named_for(Schedule schedule, int virtual_stages);

}  // namespace fabricsim
