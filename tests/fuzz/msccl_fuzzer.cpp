#include "fuzz.hpp"
#include "input/msccl/msccl_reader.hpp"
#include "workload/msccl/program_checks.hpp"

void fabricsim::fuzz(std::string_view bytes) {
  const msccl::Program program = msccl::parse_program(as_text(bytes), "input");
  msccl::check_program(program);
  // A program that passes has a sender for every message, and no step is left out of its order.
  const msccl::StepOrder order(program);
  require(order.steps().size() == program.steps.size());
  for (const int step : order.steps()) {
    require(!program.steps[step].action.receives || program.gpu_of(order.sender_of(step)) != program.gpu_of(step));
  }
}
