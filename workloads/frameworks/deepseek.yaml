# The system that trained DeepSeek-V3 (arXiv 2412.19437). One micro-batch's dispatch and combine run beside another's
# layer: pass by pass under `dualpipe`, and under any other schedule as if every pass had such a partner.
base: nemo
launcher: none
supports:
  schedules: [1f1b, interleaved, zero-bubble, dualpipe]
  zero: [0, 1]
overlap: {experts: true, expert_share: 1}
communication:
  narrow_dispatch: true  # section 3.3.3
host:
  expert_launch: 0 us  # one kernel runs all of a GPU's experts
memory:
  fp32_gradients: always
  narrow_activation_inputs: true  # section 3.3.3
checked: {most_gpus: 2048}
