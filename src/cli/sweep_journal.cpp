#include "cli/sweep_journal.hpp"

#include <sys/file.h>

#include <cerrno>
#include <filesystem>
#include <limits>
#include <system_error>

#include "input/text_file.hpp"

namespace fabricsim {
namespace {

constexpr const char* journal_format = "fabricsim-sweep-journal";

std::string journal_line(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n'; }

bool is_row_of(const Json& line, const SweepIdentity& identity, Count rows) {
  if (!line.is_object() || !line.value("index", Json()).is_number_integer() ||
      !is_sweep_row(line.value("row", Json()))) {
    return false;
  }
  const auto index = line["index"].get<Count>();
  return index >= 0 && index < rows && index % identity.shard.count == identity.shard.index;
}

}  // namespace

SweepJournal::SweepJournal(std::string file) : file_(std::move(file)), stream_(nullptr, std::fclose) {}

bool SweepJournal::fits_beside(const std::string& output) {
  std::error_code missing;
  return !output.empty() && !output.starts_with("/dev/") && !std::filesystem::is_other(output, missing);
}

void SweepJournal::resume(SweepResult& sweep) {
  stream_.reset(std::fopen(file_.c_str(), "ae"));
  if (!stream_) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + file_);
  }
  // Some cluster file systems have no locks, and are used without.
  if (flock(fileno(stream_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError({file_}, "", "another sweep is writing it; wait for that one, or give another --output");
  }
  const std::string text = read_bytes(file_, std::numeric_limits<Count>::max() / 2);
  const Json header = sweep_header(journal_format, sweep.identity);
  const bool has_no_row = journal_line(header).starts_with(text);
  std::filesystem::resize_file(file_, has_no_row ? 0 : read_lines(text, sweep));
  if (has_no_row) {
    append(header);
  }
}

std::size_t SweepJournal::read_lines(const std::string& text, SweepResult& sweep) const {
  const SweepIdentity& own = sweep.identity;
  std::size_t end = text.find('\n');
  const Json header = end == std::string::npos ? Json() : Json::parse(text.substr(0, end), nullptr, false);
  const SweepIdentity stored = read_sweep_header(header, journal_format, file_);
  if (stored.fingerprint != own.fingerprint || stored.shard.index != own.shard.index ||
      stored.shard.count != own.shard.count) {
    throw InputError({file_}, "",
                     "holds the rows of a different sweep: the job, the values, the shard or the release differ; "
                     "resume that one, remove this file, or give another --output");
  }
  const Count rows = row_count(own.axes);
  for (std::size_t next = text.find('\n', end + 1); next != std::string::npos; next = text.find('\n', end + 1)) {
    Json line = Json::parse(text.substr(end + 1, next - end), nullptr, false);
    if (!is_row_of(line, own, rows)) {
      break;
    }
    sweep.rows[line["index"].get<Count>()] = std::move(line["row"]);
    end = next;
  }
  return end + 1;
}

void SweepJournal::add(Count index, const Json& row) { append({{"index", index}, {"row", row}}); }

void SweepJournal::append(const Json& line) {
  if (std::fputs(journal_line(line).c_str(), stream_.get()) < 0 || std::fflush(stream_.get()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + file_);
  }
}

void SweepJournal::remove() {
  if (stream_) {
    std::filesystem::remove(file_);
  }
}

}  // namespace fabricsim
