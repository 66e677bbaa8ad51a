#include "input/csv_records.hpp"

#include <gmock/gmock.h>

#include "core/error.hpp"

namespace fabricsim {
namespace {

std::vector<CsvRecord> csv_records_of(std::string_view text, char separator = ',') {
  std::vector<CsvRecord> records;
  read_csv(text, separator, "table.csv", [&](const CsvRecord& record) { records.push_back(record); });
  return records;
}

TEST(CsvRecords, KeepDoubledQuotesSeparatorsAndLineBreaksInsideQuotes) {
  const std::vector<CsvRecord> records = csv_records_of("a, b ,\n\n\"say \"\"x\"\"\",\"1,2\",\"two\n\nlines\"\nlast");
  ASSERT_EQ(records.size(), 3);
  EXPECT_THAT(records[0].cells, testing::ElementsAre("a", "b", ""));
  EXPECT_THAT(records[1].cells, testing::ElementsAre("say \"x\"", "1,2", "two\n\nlines"));
  EXPECT_EQ(records[1].line, 3);
  EXPECT_EQ(records[2].line, 6);
}

TEST(CsvRecords, TakeOtherSeparators) {
  EXPECT_THAT(csv_records_of("1,5;2\n", ';').at(0).cells, testing::ElementsAre("1,5", "2"));
  EXPECT_THAT(csv_records_of("1\t\t3\n", '\t').at(0).cells, testing::ElementsAre("1", "", "3"));
}

TEST(CsvRecords, NameTheLineOfABadQuote) {
  using testing::HasSubstr;
  using testing::ThrowsMessage;
  EXPECT_THAT([] { csv_records_of("a\n\"b\"c\n"); }, ThrowsMessage<InputError>(HasSubstr("table.csv:2")));
  EXPECT_THAT([] { csv_records_of("a\nb\n\"c\nd\n"); }, ThrowsMessage<InputError>(HasSubstr("table.csv:3")));
}

}  // namespace
}  // namespace fabricsim
