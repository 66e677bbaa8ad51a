#include "workload/msccl/program_checks.hpp"

#include <gmock/gmock.h>

#include "support/msccl_files.hpp"
#include "support/scenarios.hpp"

namespace fabricsim {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string msccl_fault(const std::string& text) {
  const msccl::Program program = msccl::parse_program(text, "a.xml");
  return input_error_of([&] { msccl::check_program(program); });
}

TEST(MscclChecks, PassTextbookAlgorithms) {
  for (const std::string& text :
       {msccl_fixture("pair-all-reduce"), msccl_fixture("one-shot-all-reduce"), msccl_ring_all_gather(5, 3),
        msccl_ring_reduce_scatter(6), msccl_chain_broadcast(4)}) {
    EXPECT_EQ(msccl_fault(text), "");
  }
  for (const std::string& text : {msccl_ring_all_gather(5, 3), msccl_ring_reduce_scatter(6)}) {
    EXPECT_EQ(msccl_fault(with_first_changed(text, R"(inplace="0")", R"(inplace="1")")), "");
  }
}

TEST(MscclChecks, FindARingInWhichEveryoneReceivesFirst) {
  const std::string text = msccl_ring("allgather", 3, 1, 3, [](int gpu, int /*channel*/) {
    return msccl_step(0, "r", "o", 0, gpu) + msccl_step(1, "s", "i", 0, 0);
  });
  EXPECT_THAT(msccl_fault(text), AllOf(HasSubstr("deadlock"), HasSubstr("on GPU 0"), HasSubstr("on GPU 2")));
}

TEST(MscclChecks, FindSendsThatFillTheBuffersBeforeAnyoneReceives) {
  const auto swapping = [](int messages) {
    return msccl_ring("alltoall", 2, 1, 2, [&](int gpu, int /*channel*/) {
      std::string steps = msccl_step(2 * messages, "cpy", "i", gpu, gpu);
      for (int message = 0; message < messages; ++message) {
        steps += msccl_step(message, "s", "i", 1 - gpu, 0) + msccl_step(messages + message, "r", "o", 0, 1 - gpu);
      }
      return steps;
    });
  };
  EXPECT_EQ(msccl_fault(swapping(2)), "");
  EXPECT_THAT(msccl_fault(swapping(3)), HasSubstr("deadlock"));
  EXPECT_EQ(msccl_fault(with_first_changed(swapping(8), "Simple", "LL")), "");
}

TEST(MscclChecks, FindMessagesWithNoPartner) {
  const std::string pair = msccl_fixture("pair-all-reduce");
  EXPECT_THAT(msccl_fault(with_first_changed(pair, R"("rrcs")", R"("rrc")")),
              HasSubstr("a.xml:14: step 2 of block 0 on GPU 1 has no partner"));
  EXPECT_THAT(
      msccl_fault(with_first_changed(pair, R"(srcoff="1" dstbuf="o" dstoff="1" cnt="1")", R"(srcoff="0" cnt="2")")),
      HasSubstr("receives 1 chunk, but its sender on line 5 sends 2"));
}

TEST(MscclChecks, FindAWrongResult) {
  const std::string pair = msccl_fixture("pair-all-reduce");
  EXPECT_THAT(msccl_fault(with_first_changed(pair, R"("rrcs")", R"("rcs")")),
              AllOf(HasSubstr("a.xml:6:"), HasSubstr("summed over 2 GPUs"), HasSubstr("leaves 1 term")));
  EXPECT_THAT(msccl_fault(with_first_changed(pair, R"(srcoff="1")", R"(srcoff="0")")), HasSubstr("check the offsets"));
  EXPECT_THAT(msccl_fault(with_first_changed(pair, R"(srcbuf="i")", R"(srcbuf="o")")),
              HasSubstr("reads output chunk 1 before any step has written it"));
  // It sums into its input, which is its output only in place.
  EXPECT_THAT(msccl_fault(with_first_changed(msccl_fixture("one-shot-all-reduce"), R"(inplace="1")", R"(inplace="0")")),
              HasSubstr("no step writes it"));
}

TEST(MscclChecks, FindAResultThatDependsOnTiming) {
  const std::string unordered =
      with_first_changed(msccl_fixture("one-shot-all-reduce"), R"(depid="0")", R"(depid="-1")");
  EXPECT_THAT(msccl_fault(unordered),
              AllOf(HasSubstr("a.xml:9:"), HasSubstr("writes input chunk 0"), HasSubstr("line 5")));
}

TEST(MscclChecks, TakeAnOrderThatComesThroughAnotherGpu) {
  // GPU 0's second block overwrites what its first sends, but only with an answer to that very message.
  const std::string text = R"(<algo proto="LL" ngpus="2" nchunksperloop="1" coll="allreduce" inplace="1">
    <gpu id="0" s_chunks="0"><tb id="0" send="1" recv="-1" chan="0">)" +
                           msccl_step(0, "s", "i", 0, 0) + R"(</tb><tb id="1" send="-1" recv="1" chan="0">)" +
                           msccl_step(0, "r", "i", 0, 0) +
                           R"(</tb></gpu><gpu id="1" s_chunks="0"><tb id="0" send="0" recv="0" chan="0">)" +
                           msccl_step(0, "rrcs", "i", 0, 0) + "</tb></gpu></algo>";
  EXPECT_EQ(msccl_fault(text), "");
}

TEST(MscclChecks, MissNoChangeOfOneOffsetInARing) {
  const msccl::Program ring = msccl::parse_program(msccl_ring_reduce_scatter(4), "a.xml");
  for (std::size_t step = 0; step < ring.steps.size(); ++step) {
    for (int shift = 1; shift < ring.chunks; ++shift) {
      msccl::Program changed = ring;
      changed.steps[step].source.first = (ring.steps[step].source.first + shift) % ring.chunks;
      EXPECT_THAT(input_error_of([&] { msccl::check_program(changed); }), HasSubstr("the result is not")) << step;
    }
  }
}

}  // namespace
}  // namespace fabricsim
