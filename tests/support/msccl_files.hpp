#pragma once

#include <fmt/core.h>

#include <string>

#include "input/msccl/msccl_reader.hpp"
#include "input/text_file.hpp"

// MSCCL algorithms for tests.
namespace fabricsim {

inline std::string msccl_fixture(const std::string& name) {
  return read_text_file("tests/fixtures/msccl/" + name + ".xml", 1 << 20);
}

/// The text with the first `from` changed, which must be there.
inline std::string with_first_changed(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

inline std::string msccl_step(int index, std::string_view type, std::string_view source, int from, int to) {
  return fmt::format(
      R"(<step s="{}" type="{}" srcbuf="{}" srcoff="{}" dstbuf="o" dstoff="{}" cnt="1" depid="-1" hasdep="0"/>)"
      "\n",
      index, type, source, from, to);
}

/// Every GPU has `channels` blocks that receive from the GPU before and send to the next. `steps(gpu, channel)` is
/// what each does.
template <class Steps>
std::string msccl_ring(std::string_view operation, int gpus, int channels, int chunks, Steps steps) {
  std::string text = fmt::format(R"(<algo proto="Simple" ngpus="{}" nchunksperloop="{}" coll="{}" inplace="0">)", gpus,
                                 chunks, operation);
  for (int gpu = 0; gpu < gpus; ++gpu) {
    text += fmt::format("\n<gpu id=\"{}\" s_chunks=\"0\">", gpu);
    for (int channel = 0; channel < channels; ++channel) {
      text += fmt::format("<tb id=\"{0}\" chan=\"{0}\" send=\"{1}\" recv=\"{2}\">\n{3}</tb>", channel, (gpu + 1) % gpus,
                          (gpu + gpus - 1) % gpus, steps(gpu, channel));
    }
    text += "</gpu>";
  }
  return text + "</algo>";
}

inline std::string msccl_ring_all_gather(int gpus, int channels) {
  return msccl_ring("allgather", gpus, channels, gpus * channels, [&](int gpu, int channel) {
    std::string steps =
        msccl_step(0, "cpy", "i", channel, gpu * channels + channel) + msccl_step(1, "s", "i", channel, 0);
    for (int back = 1; back < gpus; ++back) {
      steps +=
          msccl_step(back + 1, back + 1 < gpus ? "rcs" : "r", "o", 0, (gpu + gpus - back) % gpus * channels + channel);
    }
    return steps;
  });
}

inline std::string msccl_ring_reduce_scatter(int gpus) {
  return msccl_ring("reduce_scatter", gpus, 1, gpus, [&](int gpu, int /*channel*/) {
    std::string steps = msccl_step(0, "s", "i", (gpu + gpus - 1) % gpus, 0);
    for (int back = 2; back <= gpus; ++back) {
      steps += msccl_step(back - 1, back < gpus ? "rrs" : "rrc", "i", (gpu + gpus - back) % gpus, 0);
    }
    return steps;
  });
}

inline std::string msccl_chain_broadcast(int gpus) {
  return msccl_ring("broadcast", gpus, 1, 1, [&](int gpu, int /*channel*/) {
    return gpu == 0 ? msccl_step(0, "s", "i", 0, 0) + msccl_step(1, "cpy", "i", 0, 0)
                    : msccl_step(0, gpu + 1 < gpus ? "rcs" : "r", "o", 0, 0);
  });
}

}  // namespace fabricsim
