#include "scenario/keys/training_keys.hpp"

#include "core/limits.hpp"
#include "scenario/bind.hpp"

namespace fabricsim {

Keys keys_of(Parallel& parallel) {
  return {
      key("tensor", parallel.tensor, "GPUs that split each layer's matrices.").between(1, limits::gpus),
      key("pipeline", parallel.pipeline, "Stages that split the layers.").between(1, limits::gpus),
      key("context", parallel.context, "GPUs that split each sequence.").between(1, 4096),
      key("expert", parallel.expert, "GPUs that split the experts, carved from context x data.")
          .between(1, limits::gpus),
      key("data", parallel.data, "Copies of the model that split the batch. GPUs beyond the product stay idle.")
          .between(1, limits::gpus)
          .by_default("all GPUs that are left"),
      key("expert_tensor", parallel.expert_tensor, "GPUs that split each expert's matrices.")
          .between(1, 4096)
          .by_default("tensor"),
      key("shard", parallel.shard, "Hybrid sharding: ZeRO shards over this many ranks, and their groups are replicas.")
          .between(1, limits::gpus)
          .by_default("context x data"),
      key("order", parallel.order, "Which ranks are neighbours, innermost first, as in `tp-cp-pp-dp`.")
          .by_default("tp-cp-dp-pp; with sync_every, tp-cp-pp-dp"),
  };
}

Keys keys_of(Lora& lora) {
  return {
      key("rank", lora.rank, "Inner width of each adapter.").between(1, 4096),
      key("targets", lora.targets, "The projections that get adapters. Routed experts never do."),
      key("frozen_bits", lora.frozen_bits,
          "QLoRA: the layers' frozen matrices are stored in so many bits, and unpacked for each pass.")
          .between(2, 8)
          .by_default("not packed"),
  };
}

Keys keys_of(Training& training) {
  return {
      key("framework", training.framework, "The software: what it overlaps, fuses, buckets and keeps.")
          .presets(framework_catalog)
          .starts_from("megatron")
          .notable(),
      key("precision", training.precision, "Of the layers' GEMMs: fp32, tf32, fp16, bf16, fp8 or fp4.")
          .by_default("bf16, or on older GPUs fp16 or fp32")
          .notable(),
      key("scaling", training.scaling, "What shares one scale in fp8.").by_default("tensor").notable(),
      key("attention_precision", training.attention_precision,
          "Of attention's own two products: fp8, or that of the activations.")
          .by_default("that of the activations"),
      key("sequence", training.sequence, "Tokens in a sequence.")
          .between(1, 1 << 24)
          .by_default("the model's learned positions, or else 4096")
          .notable(),
      key("document_length", training.document_length,
          "Mean tokens in the documents that are packed into a sequence, and that attention stays within.")
          .between(1, 1 << 24)
          .by_default("attention spans the whole sequence"),
      key("global_batch", training.global_batch, "Sequences or images in a step.")
          .between(1, 1 << 30)
          .by_default("one micro-batch for each data rank, or in a pipeline four for each stage")
          .notable(),
      key("micro_batch", training.micro_batch, "Sequences or images in one pass of one data rank.")
          .between(1, 1 << 16)
          .by_default("1 sequence, or up to 64 images")
          .notable(),
      key("parallel", training.parallel, "How the job is spread over the GPUs."),
      key("schedule", training.schedule, "The order of a pipeline's passes.")
          .by_default("1f1b, which is interleaved with virtual stages"),
      key("virtual_stages", training.virtual_stages, "Chunks of layers on each stage.")
          .between(1, 1024)
          .by_default("2 if the schedule is interleaved, else 1"),
      key("stage_layers", training.stage_layers, "Layers in each chunk, from first to last; empty for an even split.")
          .between(0, 2048),
      key("sequence_parallel", training.sequence_parallel, "Whether a tensor group also splits norms and residuals.")
          .by_default("the framework's"),
      key("zero", training.zero,
          "Shards over the data ranks: 1 the optimizer, 2 also gradients, 3 also weights (FSDP).")
          .between(0, 3)
          .by_default("the framework's")
          .notable(),
      key("recompute", training.recompute,
          "What the backward pass computes again: nothing, attention, or whole layers.")
          .notable(),
      key("recompute_layers", training.recompute_layers, "How many of the model's layers `recompute: full` applies to.")
          .between(0, 2048)
          .by_default("all"),
      key("recompute_modules", training.recompute_modules,
          "Parts of each layer that run again in the backward pass, to keep less."),
      key("context_exchange", training.context_exchange,
          "How context ranks share attention: keys go around a ring, or ranks trade tokens for heads."),
      key("cuda_graphs", training.cuda_graphs,
          "What the host replays in place of issuing it: each layer but its routed experts, or all passes.")
          .notable(),
      key("compile", training.compile,
          "torch.compile: one fused kernel for each of a layer's norms, activations and casts."),
      key("flash_attention", training.flash_attention, "Whether attention is fused, and never stores its scores.")
          .by_default("the framework's, from Ampere on and in 16 bits or fewer"),
      key("expert_imbalance", training.expert_imbalance, "Tokens on the fullest GPU of an expert group, over the mean.")
          .between(1, 64)
          .notable(),
      key("loss_chunks", training.loss_chunks, "Pieces in which logits and loss are computed, to save memory.")
          .between(1, 4096),
      key("optimizer", training.optimizer,
          "Adam keeps two moments, and SGD one. Muon keeps one for each matrix, and orthogonalises it.")
          .by_default("adam, or sgd for a model of images"),
      key("optimizer_precision", training.optimizer_precision, "Of the optimizer's moments: fp32, bf16 or fp16."),
      key("offload", training.offload,
          "What lives in the host's memory. Weights take the optimizer along, and need ZeRO 3."),
      key("lora", training.lora, "Freezes every weight, and trains low-rank adapters."),
      key("frozen_layers", training.frozen_layers, "Leading layers that are not trained, and with them the embedding.")
          .between(0, 2048),
      key("sync_every", training.sync_every,
          "Steps between reductions across sites, which train apart meanwhile (DiLoCo).")
          .between(1, 1e6),
      key("sync_precision", training.sync_precision, "Of what the sites then exchange.")
          .by_default("that of the weights"),
      key("tokens", training.tokens, "Tokens, or images, in the whole run: for the time to train.").between(1, 1e18),
  };
}

}  // namespace fabricsim
