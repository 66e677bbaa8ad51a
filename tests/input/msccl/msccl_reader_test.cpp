#include "input/msccl/msccl_reader.hpp"

#include <gmock/gmock.h>

#include "support/msccl_files.hpp"
#include "support/scenarios.hpp"

namespace fabricsim {
namespace {

using testing::HasSubstr;

TEST(MscclReader, ReadsBlocksStepsAndWhatTheyWaitFor) {
  const msccl::Program program = msccl::parse_program(msccl_fixture("one-shot-all-reduce"), "a.xml");
  EXPECT_EQ(program.name, "one-shot");
  EXPECT_EQ(program.protocol, Protocol::ll);
  EXPECT_EQ(program.most_size, 64 * kibibyte);
  EXPECT_TRUE(program.in_place && !program.out_of_place);
  ASSERT_EQ(program.steps.size(), 6);
  EXPECT_EQ(program.blocks[3].receives_from, 0);
  EXPECT_EQ(program.steps[5].awaited, 3);
  EXPECT_EQ(program.steps[5].source.buffer, msccl::Buffer::scratch);
  EXPECT_EQ(program.steps[5].line, 18);
}

TEST(MscclReader, NamesTheLineAndTheAttributeThatAreWrong) {
  struct Fault {
    const char* from;
    const char* to;
    const char* message;
  };
  for (const Fault& fault : std::vector<Fault>{
           {R"(coll="allreduce")", R"(coll="custom")", "a.xml:2: coll: is 'custom', but must be one of allreduce"},
           {R"(coll="allreduce")", R"(coll="allgather")", "a.xml:2: nchunksperloop: all-gather gives each GPU"},
           {R"(ngpus="2")", R"(ngpus="3")", "a.xml:2: ngpus: is 3, but the file has 2"},
           {R"(ngpus="2")", R"(ngpus="1025")", "from 2 to 1,024"},
           {R"(nchunksperloop="1")", R"(nchunksperloop="3000000")",
            "a.xml:3: the algorithm passes the limit of 4,000,000"},
           {R"(<gpu id="1")", R"(<gpu id="0")", "a.xml:12: id: 0 is given twice"},
           {R"(send="1")", R"(send="0")", "a.xml:4: send: names the block's own GPU"},
           {R"(send="1")", R"(send="-1")", "a.xml:5: type: needs a peer"},
           {R"(send="-1")", R"(send="1")", "a.xml:7: send: another block of GPU 0 has GPU 1 on channel 0"},
           {R"(type="re")", R"(type="sum")", "a.xml:9: type: is 'sum'"},
           {R"(srcoff="0")", R"(srcoff="1")", "a.xml:5: srcoff: 1 chunk from 1 pass"},
           {R"( cnt="1")", "", "a.xml:5: cnt: is missing"},
           {R"(depid="0" deps="0")", R"(depid="0" deps="1")", "a.xml:9: deps: is '1'"},
           {R"(hasdep="1")", R"(hasdep="0")", "a.xml:5: hasdep: is 0, so this step never tells the one on line 9"},
           {"</tb>", "<note/></tb>", "a.xml:6: 'note' cannot stand in <tb>"},
           {"</algo>", "", "this is not whole XML"},
       }) {
    const std::string text = with_first_changed(msccl_fixture("one-shot-all-reduce"), fault.from, fault.to);
    EXPECT_THAT(input_error_of([&] { msccl::parse_program(text, "a.xml"); }), HasSubstr(fault.message));
  }
  EXPECT_THAT(input_error_of([] { msccl::parse_program("<system/>", "a.xml"); }), HasSubstr("no MSCCL algorithm"));
}

TEST(MscclReader, HasALimitOnThreadBlocks) {
  const auto refusal = [](int gpus, int blocks) {
    const std::string text = msccl_ring("allreduce", gpus, blocks, 1, [](int, int) { return ""; });
    return input_error_of([&] { msccl::parse_program(text, "a.xml"); });
  };
  EXPECT_EQ(refusal(16, 256), "");
  EXPECT_THAT(refusal(2, 257), HasSubstr("at most 256 of <tb>"));
  EXPECT_THAT(refusal(17, 256), HasSubstr("limit of 4,096 thread blocks"));
}

}  // namespace
}  // namespace fabricsim
