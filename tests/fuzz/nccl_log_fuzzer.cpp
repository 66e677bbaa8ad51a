#include <cmath>

#include "fuzz.hpp"
#include "input/nccl_tests/nccl_log.hpp"

void fabricsim::fuzz(std::string_view bytes) {
  for (const MeasuredRun& run : parse_nccl_log(as_text(bytes), "input").runs) {
    require(!run.operations.empty() && !run.times.empty());
    require(run.fewest_ranks >= 2 && run.fewest_ranks <= run.most_ranks);
    for (const auto& [size, time] : run.times) {
      require(size > Bytes{} && time > Seconds{} && std::isfinite((size / time).value()));
    }
  }
}
