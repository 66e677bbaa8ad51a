#include "input/msccl/msccl_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <set>

#include "core/format.hpp"
#include "core/limits.hpp"
#include "input/msccl/xml_element.hpp"

namespace fabricsim::msccl {
namespace {

template <class Value>
using Choices = std::initializer_list<std::pair<std::string_view, Value>>;

template <class Value>
Value choice_in(const XmlElement& element, const char* attribute, Choices<Value> choices) {
  std::vector<std::string> names;
  for (const auto& [name, value] : choices) {
    if (same_name(name, element.text(attribute))) {
      return value;
    }
    names.emplace_back(name);
  }
  element.refuse(attribute,
                 fmt::format("is {}, but must be one of {}", in_quotes(element.text(attribute)), join(names, ", ")));
}

Action action_of(const XmlElement& step) {
  return choice_in<Action>(step, "type",
                           {{"s", {.reads_source = true, .sends = true}},
                            {"r", {.receives = true, .writes = true}},
                            {"rcs", {.receives = true, .writes = true, .sends = true}},
                            {"rrs", {.receives = true, .reads_source = true, .sends = true}},
                            {"rrc", {.receives = true, .reads_source = true, .writes = true}},
                            {"rrcs", {.receives = true, .reads_source = true, .writes = true, .sends = true}},
                            {"cpy", {.reads_source = true, .writes = true}},
                            {"re", {.reads_source = true, .reads_target = true, .writes = true}},
                            // It adds a residual from outside the collective, which is no part of the result's check.
                            {"ra", {.reads_source = true, .writes = true}},
                            {"nop", {}}});
}

Program heading_of(const XmlElement& algo, const std::string& file) {
  using enum Operation;
  Program program{.file = file,
                  .name = std::string(algo.has("name") ? algo.text("name") : ""),
                  .operation = choice_in<Operation>(algo, "coll",
                                                    {{"allreduce", all_reduce},
                                                     {"allgather", all_gather},
                                                     {"reduce_scatter", reduce_scatter},
                                                     {"reducescatter", reduce_scatter},
                                                     {"alltoall", all_to_all},
                                                     {"broadcast", broadcast},
                                                     {"reduce", reduce}}),
                  .protocol = choice_in<Protocol>(
                      algo, "proto", {{"LL", Protocol::ll}, {"LL128", Protocol::ll128}, {"Simple", Protocol::simple}}),
                  .gpus = algo.number("ngpus", 2, limits::msccl_gpus),
                  .chunks = algo.number("nchunksperloop", 1, limits::msccl_chunks),
                  .in_place = algo.number("inplace", 0, 1) == 1};
  program.out_of_place = !program.in_place || (algo.has("outofplace") && algo.number("outofplace", 0, 1) == 1);
  constexpr Count largest = std::numeric_limits<Count>::max();
  if (algo.has("minBytes")) {
    program.least_size = Bytes(static_cast<double>(algo.count("minBytes", 0, largest)));
  }
  if (const Count most = algo.has("maxBytes") ? algo.count("maxBytes", 0, largest) : 0; most > 0) {
    program.most_size = Bytes(static_cast<double>(most));
  }
  const bool has_shares =
      program.operation == all_gather || program.operation == reduce_scatter || program.operation == all_to_all;
  if (has_shares && program.chunks % program.gpus != 0) {
    algo.refuse("nchunksperloop", fmt::format("{} gives each GPU an equal share, so it must be a multiple of {}",
                                              name_of(program.operation), program.gpus));
  }
  return program;
}

class ProgramReader {
 public:
  explicit ProgramReader(Program& program) : program_(program) {}

  void read_gpu(const XmlElement& gpu) {
    const auto rank = static_cast<Rank>(program_.scratch_chunks.size());
    program_.scratch_chunks.push_back(gpu.number("s_chunks", 0, limits::msccl_chunks));
    spend(chunks_, Count{2} * program_.chunks + program_.scratch_chunks.back(), limits::msccl_chunks, gpu,
          "chunks in its buffers");
    const std::size_t first_block = program_.blocks.size();
    std::vector<std::vector<XmlElement>> steps;
    for (const XmlElement& block : gpu.children("tb", "id", limits::msccl_gpu_blocks)) {
      spend(blocks_, 1, limits::msccl_blocks, block, "thread blocks");
      read_block(block, rank, static_cast<int>(steps.size()));
      for (const XmlElement& step : steps.emplace_back(block.children("step", "s", limits::msccl_block_steps))) {
        read_step(step);
      }
    }
    // A step may wait for a block that comes later in the file.
    for (std::size_t block = 0; block < steps.size(); ++block) {
      int index = program_.blocks[first_block + block].first_step;
      for (const XmlElement& step : steps[block]) {
        if (const std::optional<int> other = step.index("depid", std::ssize(steps))) {
          program_.steps[index].awaited =
              program_.blocks[first_block + *other].first_step + awaited_step(step, steps[*other]);
        }
        ++index;
      }
    }
  }

 private:
  static void spend(Count& total, Count amount, Count limit, const XmlElement& element, std::string_view what) {
    if (total += amount; total > limit) {
      element.refuse("", fmt::format("the algorithm passes the limit of {} {}", with_commas(limit), what));
    }
  }

  static int awaited_step(const XmlElement& step, const std::vector<XmlElement>& others) {
    if (others.empty()) {
      step.refuse("depid", "names a thread block with no steps; write -1 to wait for none");
    }
    const int awaited = step.number("deps", 0, std::ssize(others) - 1);
    if (others[awaited].number("hasdep", 0, 1) == 0) {
      others[awaited].refuse("hasdep", fmt::format("is 0, so this step never tells the one on line {} that it has "
                                                   "ended, a deadlock; write 1",
                                                   step.line()));
    }
    return awaited;
  }

  void read_block(const XmlElement& element, Rank gpu, int id) {
    const int channel = element.number("chan", 0, limits::msccl_gpu_blocks - 1);
    const auto peer = [&](const char* way, auto& connections) {
      const std::optional<Rank> other = element.index(way, program_.gpus);
      if (other == gpu) {
        element.refuse(way, "names the block's own GPU; use a cpy step, and write -1");
      }
      if (other && !connections.insert({gpu, *other, channel}).second) {
        element.refuse(way, fmt::format("another block of GPU {} has GPU {} on channel {}; give this one another chan",
                                        gpu, *other, channel));
      }
      return other;
    };
    program_.blocks.push_back(
        {gpu, id, peer("send", senders_), peer("recv", receivers_), channel, static_cast<int>(program_.steps.size())});
  }

  void read_step(const XmlElement& element) {
    const Block& block = program_.blocks.back();
    Step step{
        .block = static_cast<int>(program_.blocks.size()) - 1, .action = action_of(element), .line = element.line()};
    const Action& action = step.action;
    if ((action.sends && !block.sends_to) || (action.receives && !block.receives_from)) {
      element.refuse("type", fmt::format("needs a peer, but its block has {}=\"-1\"; name one there",
                                         action.sends && !block.sends_to ? "send" : "recv"));
    }
    const auto chunks_at = [&](const char* buffer_name, const char* offset_name) {
      const auto buffer = choice_in<Buffer>(element, buffer_name,
                                            {{"i", Buffer::input}, {"o", Buffer::output}, {"s", Buffer::scratch}});
      const int first = element.number(offset_name, 0, limits::msccl_chunks);
      if (const int size = program_.chunks_in(buffer, block.gpu); first + step.count > size) {
        element.refuse(offset_name, fmt::format("{} from {} pass the end of the {} buffer, which has {}",
                                                counted(step.count, "chunk"), first, name_of(buffer), size));
      }
      return Chunks{buffer, first};
    };
    step.count = action.reads_source || action.writes ? element.number("cnt", 1, limits::msccl_chunks) : 0;
    step.source = action.reads_source ? chunks_at("srcbuf", "srcoff") : Chunks{};
    step.target = action.writes ? chunks_at("dstbuf", "dstoff") : Chunks{};
    spend(steps_, 1, limits::msccl_steps, element, "steps");
    spend(moved_, step.count, limits::msccl_chunks, element, "chunks in its steps");
    program_.steps.push_back(step);
  }

  Program& program_;
  std::set<std::array<int, 3>> senders_;  ///< a GPU, its peer and their channel
  std::set<std::array<int, 3>> receivers_;
  Count chunks_ = 0;
  Count blocks_ = 0;
  Count steps_ = 0;
  Count moved_ = 0;
};

}  // namespace

Program parse_program(std::string_view text, const std::string& file) {
  const XmlFile xml(text, file);
  const XmlElement algo(xml, xml.root());
  if (std::string_view(xml.root().name()) != "algo") {
    algo.refuse("", fmt::format("this is no MSCCL algorithm: it begins with {}, not with <algo>",
                                in_quotes(xml.root().name())));
  }
  Program program = heading_of(algo, file);
  const std::vector<XmlElement> gpus = algo.children("gpu", "id", limits::msccl_gpus);
  if (std::ssize(gpus) != program.gpus) {
    algo.refuse("ngpus", fmt::format("is {}, but the file has {} of <gpu>", program.gpus, gpus.size()));
  }
  ProgramReader reader(program);
  for (const XmlElement& gpu : gpus) {
    reader.read_gpu(gpu);
  }
  return program;
}

}  // namespace fabricsim::msccl
