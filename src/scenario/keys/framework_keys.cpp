#include "core/limits.hpp"
#include "scenario/bind.hpp"
#include "scenario/keys/training_keys.hpp"

namespace fabricsim {

Keys keys_of(FrameworkSupport& supports) {
  return {
      key("tensor", supports.tensor, "Tensor parallelism."),
      key("sequence_parallel", supports.sequence_parallel, "Sequence parallelism within a tensor group."),
      key("context", supports.context, "Context parallelism."),
      key("expert", supports.expert, "Expert parallelism."),
      key("hybrid_sharding", supports.hybrid_sharding, "Sharding within groups, with replicas across them."),
      key("schedules", supports.schedules, "Its pipeline schedules; none if it has no pipelines."),
      key("zero", supports.zero, "Its ZeRO stages.").between(0, 3),
      key("pipeline_zero", supports.pipeline_zero, "The highest ZeRO stage in a pipeline; a higher one runs as this.")
          .between(1, 3),
      key("recompute", supports.recompute, "Its kinds of recomputation."),
      key("recompute_modules", supports.recompute_modules, "The modules that it can recompute on their own."),
      key("dense_activation", supports.dense_activation,
          "Its `activation` module also covers a model without experts."),
  };
}

Keys keys_of(FrameworkDefaults& defaults) {
  return {
      key("zero", defaults.zero, "The default of training.zero.").between(0, 3),
      key("sequence_parallel", defaults.sequence_parallel, "The default of training.sequence_parallel."),
      key("flash_attention", defaults.flash_attention, "The default of training.flash_attention."),
      key("dropout", defaults.dropout, "The default of model.dropout."),
  };
}

Keys keys_of(FrameworkOverlap& overlap) {
  return {
      key("tensor", overlap.tensor,
          "Tensor traffic runs beside nothing, beside the backward pass's other GEMM, or in pieces beside every GEMM."),
      key("tensor_share", overlap.tensor_share, "The share of that traffic that really does; the rest waits its turn.")
          .between(0.01, 1),
      key("gradients", overlap.gradients, "Buckets of gradients are reduced during the backward pass."),
      key("weights", overlap.weights, "Under ZeRO 1 and 2, new weights are gathered during the next forward pass."),
      key("pipeline", overlap.pipeline, "An interleaved or zero-bubble stage computes on while it sends."),
      key("experts", overlap.experts, "Dispatch and combine run beside another micro-batch's layer."),
      key("expert_share", overlap.expert_share, "The share of those that really does.").between(0.01, 1),
  };
}

Keys keys_of(FrameworkKernels& kernels) {
  return {
      key("pointwise_passes", kernels.pointwise_passes,
          "Memory traffic of norms, activations and residuals, over that of one fused kernel for each.")
          .between(0.1, 20),
      key("image_passes", kernels.image_passes,
          "The same for a convolutional network's batch norms, activations and pools.")
          .between(0.1, 20),
      key("compiled_passes", kernels.compiled_passes, "What torch.compile brings either down to, and the casts.")
          .between(0.1, 20),
      key("cast_passes", kernels.cast_passes,
          "The same for casts to fp8 and fp4; under 1 where they are fused into their neighbours.")
          .between(0.1, 20),
      key("routing_passes", kernels.routing_passes, "The same for sorting tokens by expert, and back.")
          .between(0.1, 20),
      key("optimizer_passes", kernels.optimizer_passes, "The same for clipping and the optimizer's update.")
          .between(0.1, 20),
      key("attention_time", kernels.attention_time, "Time of its attention, over that of the GPU's best kernels.")
          .between(0.1, 20),
      key("portable_attention", kernels.portable_attention,
          "Its fused attention lacks the asynchronous tensor-core instructions of Hopper and later GPUs."),
      key("portable_attention_time", kernels.portable_attention_time,
          "How many times longer such a kernel takes on those GPUs.")
          .between(1, 20),
      key("unfused_attention_time", kernels.unfused_attention_time,
          "The least attention_time where the scores go through memory: masks, scales and copies take passes too.")
          .between(0.1, 20),

      key("recomputes_by_turns", kernels.recomputes_by_turns,
          "Selective recomputation keeps the output of attention and of every other GEMM, and runs the rest again."),
      key("fused_loss", kernels.fused_loss, "Cross entropy is one kernel, and makes no fp32 copy of the logits."),
      key("fuses_with_liger", kernels.fuses_with_liger,
          "A fused loss comes with Liger's kernels: it makes the logits piece by piece, and the layers are fused as if "
          "compiled."),
      key("fused_gradient_accumulation", kernels.fused_gradient_accumulation,
          "A weight gradient's GEMM adds into the gradient buffer itself."),
      key("delayed_scaling", kernels.delayed_scaling,
          "A tensor's fp8 scale comes from earlier steps, so no pass looks for its maximum."),
  };
}

Keys keys_of(FrameworkCommunication& communication) {
  return {
      key("bucket", communication.bucket, "Gradients that are reduced together.").between(1, 1e15),
      key("bucket_per_rank", communication.bucket_per_rank, "A bucket holds at least this for each rank of its group.")
          .between(0, 1e12),
      key("arrival_spread", communication.arrival_spread,
          "The standard deviation of the moments at which nodes reach a collective, which waits for the last.")
          .between(0, 10),
      key("overlapped_speed", communication.overlapped_speed,
          "What a collective's channels keep of their rate while the GPU computes beside them.")
          .between(0.05, 1),
      key("staged_share", communication.staged_share,
          "The share of the SMs that compute loses beside a collective which stages through host memory.")
          .between(0, 1),
      key("network_time", communication.network_time,
          "A factor of your own on the latency and the bytes of collectives across the network. No preset has one.")
          .between(1, 20),
      key("reduce_scatter", communication.reduce_scatter,
          "ZeRO 1 reduce-scatters gradients; if not, it all-reduces them."),
      key("shard_logits", communication.shard_logits, "The loss works on each tensor rank's logits, without a gather."),
      key("scatter_sends", communication.scatter_sends,
          "Without sequence parallelism, each tensor rank sends a slice, and the next stage gathers them."),
      key("balance_stages", communication.balance_stages, "The last stage gives up layers to make up for the loss."),
      key("narrow_dispatch", communication.narrow_dispatch,
          "In fp8 or fp4, tokens and their gradients travel to the experts in that precision. They return in 16 bits.")
          .by_default("as `overlap.experts`"),
      key("deduplicate_dispatch", communication.deduplicate_dispatch,
          "DeepEP: a token travels once to each GPU or NVLink domain, however many of its experts are there."),
      key("narrow_gathers", communication.narrow_gathers,
          "Under fp8 with a scale for each tensor or block, ZeRO gathers the weights in fp8."),
  };
}

Keys keys_of(FrameworkMemory& memory) {
  return {
      key("fp32_gradients", memory.fp32_gradients, "When gradients are accumulated and reduced in fp32."),
      key("kept_activations", memory.kept_activations,
          "Activations kept for the backward pass, over those that fused kernels need.")
          .between(0.1, 20),
      key("narrow_activation_inputs", memory.narrow_activation_inputs,
          "In fp8, the inputs of the activation are kept in fp8 too, and attention's output once, in 12 bits."),
      key("loss_in_place", memory.loss_in_place,
          "An unfused loss over sharded logits writes its gradient over its softmax. PyTorch's own does so only when "
          "compiled."),
      key("moments_follow_weights", memory.moments_follow_weights,
          "The moments have the precision of the weights that are updated, so 16-bit ones come with no fp32 weight."),
      key("whole_pipeline_gradients", memory.whole_pipeline_gradients,
          "In a pipeline, ZeRO 2 and 3 keep gradients whole until the last micro-batch."),
      key("offload_share", memory.offload_share,
          "The share of each layer's activations that `offload: activations` moves.")
          .between(0.01, 1),
      key("fragments", memory.fragments,
          "What the allocator holds beyond the peak, as a share of the logits, one layer's working set and the "
          "buffers.")
          .between(0, 10),
      key("reserve", memory.reserve, "The share of memory lost to the driver, NCCL and the allocator's fragments.")
          .between(0, 0.9),
  };
}

Keys keys_of(FrameworkHost& host) {
  return {
      key("launch", host.launch, "The host's time to issue one operation.").between(0, 1),
      key("expert_launch", host.expert_launch, "What each expert of a grouped GEMM adds to that.").between(0, 1),
      key("collective_wait", host.collective_wait,
          "What a collective inside a layer loses to stream switches and to ranks that arrive late.")
          .between(0, 1),
      key("send_wait", host.send_wait, "What a stage loses when it stops for a send.").between(0, 1),
      key("step", host.step, "The GPU's idle time in each step: input, logging and the optimizer's checks.")
          .between(0, 1000),
      key("jitter", host.jitter,
          "What each doubling of the GPUs adds to that, because all wait for the host that paused longest.")
          .between(0, 1000),
      key("variation", host.variation,
          "The standard deviation of the speeds of healthy GPUs, as a share. A step waits for the slowest.")
          .between(0, 1),
      key("optimizer_bandwidth", host.optimizer_bandwidth, "What an offloaded optimizer gets of one node's memory.")
          .between(1e6, 1e15),
  };
}

Keys keys_of(FrameworkChecks& checked) {
  return {
      key("gpus", checked.gpus, "The GPUs of published runs."),
      key("most_gpus", checked.most_gpus, "The largest published run of this framework; 0 for none.")
          .between(0, limits::gpus),
      key("spread", checked.spread, "Half of the range of a step that only computes, as a natural logarithm.")
          .between(0, 2),
      key("waiting_spread", checked.waiting_spread,
          "What a step that only waits for links and hosts adds to that, in quadrature.")
          .between(0, 2),
      key("unchecked_spread", checked.unchecked_spread, "What each thing that no run has checked adds.").between(0, 2),
      key("layout_share", checked.layout_share,
          "The share of the range that two layouts on the same GPUs and software do not have in common.")
          .between(0, 1),
  };
}

Keys keys_of(Framework& framework) {
  return {
      key("name", framework.name, "What reports call the framework."),
      key("launcher", framework.launcher, "Whose flags start a job."),
      key("supports", framework.supports, "The layouts that it can run, and that a search keeps to."),
      key("defaults", framework.defaults, "What a job gets for keys that it leaves out."),
      key("overlap", framework.overlap, "The communication that runs beside compute."),
      key("kernels", framework.kernels, "What it fuses."),
      key("communication", framework.communication, "How it buckets and splits its traffic."),
      key("memory", framework.memory, "What it keeps."),
      key("host", framework.host, "What the host costs."),
      key("checked", framework.checked, "What it was checked against; a job beyond that gets a caution."),
  };
}

}  // namespace fabricsim
