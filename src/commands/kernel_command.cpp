#include "commands/command.hpp"
#include "report/gpu/kernel_charts.hpp"
#include "report/gpu/kernel_report.hpp"

namespace fabricsim {
namespace {

Report run_kernel_command(Invocation& invocation) {
  const Gpu gpu = invocation.gpu(invocation.text("GPU"), invocation.settings());
  std::vector<TimedKernel> kernels;
  for (const std::string& spec : invocation.texts("SPEC")) {
    try {
      kernels.push_back({spec, estimate(gpu, parse_kernel(spec))});
    } catch (const InputError& error) {
      throw InputError(in_quotes(spec), error.problem());
    }
  }
  Report report = kernel_report(gpu, kernels);
  if (invocation.has("--html")) {
    report.charts = chart::kernel_charts(gpu, kernels);
  }
  return report;
}

}  // namespace

Command kernel_command() {
  return {
      .name = "kernel",
      .summary = "Predict how long kernels take on a GPU, and what limits them",
      .example = "fabricsim kernel h100-sxm gemm:m=4096,n=4096,k=4096,precision=bf16",
      .options =
          {{.name = "GPU",
            .help = "A preset, a YAML file, or a MIG slice such as a100-sxm-80gb:3g.40gb",
            .required = true},
           {.name = "SPEC",
            .help =
                "KIND:KEY=VALUE,... of gemm, attention, recurrence, conv, elementwise, layernorm, softmax, embedding, "
                "optimizer, axpy, scan or mean-filter",
            .required = true,
            .repeats = true},
           set_option(),
           csv_option(),
           html_option()},
      .run = run_kernel_command};
}

}  // namespace fabricsim
