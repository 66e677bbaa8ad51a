#include "scenario/keys/gpu_keys.hpp"

#include "gpu/datasheet.hpp"
#include "scenario/bind.hpp"

namespace fabricsim {
namespace {

constexpr double most_gpu_bytes = 1e15;
constexpr double most_gpu_bandwidth = 1e16;
constexpr double longest_gpu_delay = 1;

Key efficiency_key(std::string_view name, double& field, std::string_view help) {
  return key(name, field, help).between(0.01, 1);
}

void complete_gpu(Gpu& gpu, const std::function<Writer(std::string_view)>& writer_of) {
  for (const auto& [precision, peak] : gpu.datasheet.peak) {
    for (const char* unit : {"tensor", "vector"}) {
      const std::string rate = fmt::format("sm.{}.{}", unit, name_of(precision));
      const bool is_its_unit = (precision <= Precision::fp32) == (std::string_view(unit) == "vector");
      if (is_its_unit && writer_of(rate) == Writer::user) {
        throw InputError(rate, fmt::format("says what peak.{} does; keep one", name_of(precision)));
      }
    }
  }
  apply_datasheet(gpu, [&](std::string_view name) { return writer_of(name) == Writer::typical; });
}

}  // namespace

Keys keys_of(Sm& sm) {
  return {
      key("schedulers", sm.schedulers, "Warp schedulers.").between(1, 64),
      key("warp_size", sm.warp_size, "Threads in a warp.").between(1, 1024),
      key("warps", sm.warps, "Warps that can be resident.").between(1, 1024),
      key("blocks", sm.blocks, "Thread blocks that can be resident.").between(1, 1024),
      key("registers", sm.registers, "The register file.").between(1024, 1e9),
      key("shared_memory", sm.shared_memory, "The most shared memory that blocks can use.").between(1024, 1e9),
      key("tensor_memory", sm.tensor_memory, "Memory for the tensor cores' sums, in place of registers.").at_most(1e9),
      key("port_bytes_per_clock", sm.port_bytes_per_clock, "What one SM alone can draw from L2.").between(1, 1e5),
      key("exponentials_per_clock", sm.exponentials_per_clock, "The special function units' rate.").between(0.1, 1e5),
      key("vector", sm.vector, "FLOPs in a clock on the vector units, by precision; 0 for none.").between(0, 1e7),
      key("tensor", sm.tensor, "Dense FLOPs in a clock on the tensor cores, by precision; 0 for none.").between(0, 1e7),
      key("sparsity", sm.sparsity, "Whether the tensor cores run 2:4 sparse weights at twice the rate."),
      key("staging", sm.staging, "How operands reach shared memory."),
      key("cluster", sm.cluster, "Blocks of a GEMM that share their fetches from L2; needs TMA.").between(1, 16),
      key("dram_bandwidth", sm.dram_bandwidth, "What the typical SM is built to draw, which scales it to a datasheet.")
          .between(1e6, most_gpu_bandwidth),
  };
}

Keys keys_of(Cache& cache) {
  return {
      key("size", cache.size, "Of one SM for L1, and else of the whole GPU.").between(1024, most_gpu_bytes).required(),
      key("bytes_per_clock", cache.bytes_per_clock, "Bandwidth for each SM while all of them read.").between(0.1, 1e5),
      key("latency", cache.latency, "Of a load that hits.").between(1e-10, longest_gpu_delay),
  };
}

Keys keys_of(Dram& memory) {
  return {
      key("size", memory.size, "Capacity.").between(1e6, most_gpu_bytes).required(),
      key("bandwidth", memory.bandwidth, "At the pins, as datasheets give it.")
          .between(1e6, most_gpu_bandwidth)
          .required(),
      key("latency", memory.latency, "Of a load that misses every cache.").between(1e-9, longest_gpu_delay),
      efficiency_key("read_efficiency", memory.read_efficiency, "The share of the bandwidth that reads reach."),
      efficiency_key("write_efficiency", memory.write_efficiency, "The same for writes that are mixed with reads."),
  };
}

Keys keys_of(Energy& energy) {
  return {
      key("tensor_pj_per_flop", energy.tensor_pj_per_flop, "Of a 16-bit GEMM at 1 GHz; 0 never throttles.")
          .between(0, 1e3),
      key("vector_pj_per_flop", energy.vector_pj_per_flop, "Of an fp32 GEMM at 1 GHz; 0 never throttles.")
          .between(0, 1e3),
      key("fp8_share", energy.fp8_share, "What an fp8 FLOP costs on the tensor cores, as a share of a 16-bit one.")
          .between(0.05, 1),
      key("dram_pj_per_byte", energy.dram_pj_per_byte, "Of DRAM traffic.").between(0, 1e4),
      key("idle_share", energy.idle_share, "The share of the power limit that no work draws.").between(0, 0.9),
      key("hot_share", energy.hot_share,
          "What the leakiest GPU of a long training run has of the power that a short benchmark gets.")
          .between(0.1, 1),
      key("clock_exponent", energy.clock_exponent, "A FLOP's energy grows as this power of the clock.").between(0.5, 3),
      key("burst", energy.burst,
          "A kernel that is timed alone may overdraw the power limit's energy of this long; in a job none may.")
          .at_most(longest_gpu_delay),
  };
}

Keys keys_of(PeerPorts& ports) {
  return {
      key("kind", ports.kind, "The kind of link, from the link catalog."),
      key("links", ports.links, "Links to peers or switches.").between(0, 1024),
      key("total", ports.total, "All links, both directions summed, as datasheets give it.")
          .at_most(most_gpu_bandwidth),
  };
}

Keys keys_of(Mig& mig) {
  return {
      key("slice_sms", mig.slice_sms, "SMs in each of the seven compute slices; 0 for no MIG.").between(0, 65536),
      key("profiles", mig.profiles, "The instances on offer, such as 3g.40gb."),
  };
}

Keys keys_of(GemmLibrary& gemm) {
  return {
      efficiency_key("tensor_efficiency", gemm.tensor_efficiency, "The tensor cores' busy share in the main loop."),
      efficiency_key("vector_efficiency", gemm.vector_efficiency, "The vector units' busy share in the main loop."),
      key("vector_operand_flops", gemm.vector_operand_flops,
          "The FLOPs that the vector units forgo for each element that a tile fetches.")
          .between(0, 1e3),
      efficiency_key("dram_efficiency", gemm.dram_efficiency,
                     "The DRAM rate of its strided tiles over that of a stream."),
      key("step_clocks", gemm.step_clocks,
          "What the math units wait at each step along k, which small tiles take more of.")
          .between(0, 1e5),
      key("exposed_share", gemm.exposed_share, "Where math and data movement take as long, what of one is not hidden.")
          .between(0, 1),
      key("setup", gemm.setup, "What a GEMM takes to start, beyond the launch.").at_most(longest_gpu_delay),
      key("warm_cache", gemm.warm_cache, "The share of the cache beyond which none of the data starts there.")
          .between(0, 1),
      key("split_cost", gemm.split_cost, "The fixed cost of adding up a split k.").at_most(longest_gpu_delay),
      efficiency_key("convolution_efficiency", gemm.convolution_efficiency,
                     "An implicit GEMM's math rate over a GEMM's."),
      efficiency_key("winograd_efficiency", gemm.winograd_efficiency, "The same for a fused Winograd kernel."),
  };
}

Keys keys_of(AttentionLibrary& attention) {
  return {
      key("query_tile", attention.query_tile, "The most queries that a block holds.").between(16, 1024),
      efficiency_key("efficiency", attention.efficiency, "The math units' busy share during the products."),
      efficiency_key("backward_efficiency", attention.backward_efficiency,
                     "The backward pass's FLOP rate over the forward's."),
      key("exposed_softmax", attention.exposed_softmax, "Of the shorter of softmax and products, what is not hidden.")
          .between(0, 1),
      key("setup", attention.setup, "What the kernel takes to start, beyond the launch.").at_most(longest_gpu_delay),
      key("energy_share", attention.energy_share, "The energy of its FLOP over that of a GEMM.").between(0.1, 10),
      key("block_cost", attention.block_cost, "An SM's time to start and finish a block.").at_most(longest_gpu_delay),
      key("packs_heads", attention.packs_heads, "Whether heads that share keys share a tile that one would not fill."),
      key("decode_setup", attention.decode_setup,
          "The fixed cost of decoding: its start, the cache's new token, and adding up split keys.")
          .at_most(longest_gpu_delay),
      key("decode_block_cost", attention.decode_block_cost, "An SM's time to start and finish a block in decoding.")
          .at_most(longest_gpu_delay),
  };
}

Keys keys_of(StreamingLibrary& streaming) {
  return {
      key("bytes_per_thread", streaming.bytes_per_thread, "In flight for a thread of a tuned kernel.").between(1, 4096),
      key("warm_cache", streaming.warm_cache, "The share of the cache beyond which none of the data starts there.")
          .between(0, 1),
      key("row_loads", streaming.row_loads, "Elements in flight for a thread of a stock norm or softmax.")
          .between(0.1, 64),
      key("layer_norm_threads", streaming.layer_norm_threads, "For each row of a stock layer norm.").between(32, 1024),
      key("softmax_threads", streaming.softmax_threads, "For each row of a stock softmax.").between(32, 1024),
  };
}

Keys keys_of(Libraries& libraries) {
  return {
      key("launch", libraries.launch, "The GPU's own time from one kernel to the next.").at_most(longest_gpu_delay),
      key("usable_cache", libraries.usable_cache, "The share of a cache that reused data can hold.")
          .between(0.01, 0.99),
      key("gemm", libraries.gemm, "GEMM and convolution kernels."),
      key("attention", libraries.attention, "The best fused attention kernel."),
      key("streaming", libraries.streaming, "Kernels that memory bounds."),
  };
}

Keys keys_of(SustainedShare& point) {
  return {
      key("teraflops_per_watt", point.teraflops_per_watt, "The 16-bit peak over the power limit.")
          .between(1e-6, 1e6)
          .required(),
      efficiency_key("share", point.share, "Of that peak.").required(),
  };
}

Keys keys_of(Evidence& evidence) {
  return {
      key("second_hand", evidence.second_hand, "Figures that are second-hand or unconfirmed, which reports then name."),
      key("assumed", evidence.assumed, "Keys that are a typical chip's, which reports then list."),
      key("spread", evidence.spread, "What its kernels add to each side of a range, as a logarithm.").between(0, 2),
      key("measured_spread", evidence.measured_spread, "The same, once `measured_gemm` is given.")
          .between(0, 2)
          .by_default("no less"),
  };
}

Keys keys_of(Gpu& gpu) {
  constexpr double least_peak = 1e9;
  constexpr double most_peak = 1e19;
  return {
      key("name", gpu.name, "The name in reports."),
      key("peak", gpu.datasheet.peak,
          "A datasheet's dense rates, by precision. With `memory` and no base, the rest is a typical chip's.")
          .between(least_peak, most_peak)
          .briefs({"datasheet", {"memory"}, [&gpu](const auto& writer_of) { complete_gpu(gpu, writer_of); }}),
      key("measured_gemm", gpu.datasheet.measured_gemm, "What a large 16-bit GEMM sustains, which sets `energy`.")
          .between(least_peak, most_peak),
      key("typical_gemms", gpu.datasheet.typical_gemms,
          "What large GEMMs sustain on a datasheet that gives no measurement."),
      key("architecture", gpu.architecture, "The generation, such as hopper."),
      key("gpcs", gpu.gpcs, "Clusters of SMs.").between(1, 4096),
      key("sms_per_tpc", gpu.sms_per_tpc, "SMs in a TPC.").between(1, 64),
      key("sms", gpu.sms, "SMs, compute units or cores; or give `peak` alone.").between(1, 65536).required(),
      key("clock", gpu.clock, "The boost clock.").between(1e6, 1e11).required(),
      key("tensor_clock", gpu.tensor_clock, "The clock behind the datasheet's tensor rates.")
          .between(1e6, 1e11)
          .by_default("the boost clock"),
      key("sm", gpu.sm, "One SM.").required(),
      key("l1", gpu.l1, "One SM's L1 cache, with its shared memory where they are one."),
      key("l2", gpu.l2, "The L2 cache."),
      key("last_level", gpu.last_level, "A cache between L2 and DRAM.").by_default("none"),
      key("memory", gpu.memory, "DRAM.").required(),
      key("nvlink", gpu.nvlink, "The ports to other GPUs."),
      key("network_ports", gpu.network_ports, "Ports on the chip that serve as its NIC, summed, in one direction.")
          .at_most(most_gpu_bandwidth),
      key("pcie_generation", gpu.pcie_generation, "Of its sixteen lanes.").between(1, 7).required(),
      key("c2c", gpu.c2c, "NVLink-C2C to the host, in one direction; 0 for none.").at_most(most_gpu_bandwidth),
      key("power", gpu.power, "The power limit.").between(1, 1e6).required(),
      key("energy", gpu.energy, "What work costs of the power limit, which sets the sustained clock."),
      key("die_area_mm2", gpu.die_area_mm2, "Of all logic dies; 0 where it is not known.").between(0, 1e6),
      key("data_center", gpu.data_center, "Whether it is designed or marketed for data centers."),
      key("mig", gpu.mig, "Multi-instance partitions."),
      key("libraries", gpu.libraries, "How well the vendor's kernels use the architecture."),
      key("evidence", gpu.evidence, "How well all of this is known."),
  };
}

}  // namespace fabricsim
