#include "input/nccl_tests/nccl_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/format.hpp"
#include "core/limits.hpp"
#include "input/nccl_tests/nccl_rows.hpp"

namespace fabricsim {
namespace nccl_log {
namespace {

bool mentions(std::string_view line, std::string_view text) { return line.find(text) != std::string_view::npos; }

std::string_view word_after(const Words& words, std::string_view label) {
  const auto found = std::ranges::find(words, label);
  return words.end() - found > 1 ? found[1] : "";
}

template <class E>
std::optional<E> enum_in(std::string_view word) {
  for (const E value : all_values<E>()) {
    std::string name = lower_case(name_of(value));
    std::erase(name, '-');
    if (name == word) {
      return value;
    }
  }
  return std::nullopt;
}

/// What has been read of one run.
struct OpenRun {
  MeasuredRun run;
  std::vector<NcclRow> rows;
  std::map<Count, std::pair<std::string, int>> devices;  ///< by rank
  std::optional<bool> has_root_column;
  std::optional<NcclRow> interrupted;
  std::string obstacle;  ///< why it cannot be used
  Count row_lines = 0;
  bool has_banner = false;
  bool has_ended = false;
  bool has_failed = false;
};

class LogReader {
 public:
  LogReader(std::string_view text, const std::string& file) : lines_(text), file_(file) {}

  NcclLog read() {
    while (const auto line = lines_.next()) {
      read_line(lower_case(without_colour_codes(*line)));
    }
    close_run();
    return std::move(log_);
  }

 private:
  void read_line(std::string_view line) {
    const std::size_t message = std::min(line.find(" nccl info "), line.find(" nccl warn "));
    if (message != std::string_view::npos) {
      read_nccl_message(line.substr(message));
      line = line.substr(0, message);
    }
    const Words words = words_of(line);
    if (const std::optional<NcclRow> row = nccl_row_in(words, open_.has_root_column)) {
      add_row(*row);
    } else if (open_.interrupted && continue_nccl_row(*open_.interrupted, words)) {
      open_.rows.push_back(*open_.interrupted);
      open_.interrupted.reset();
    } else if (mentions(line, "test nccl failure") || mentions(line, "test cuda failure") ||
               mentions(line, "test failure")) {
      open_.has_failed = true;
    } else if (mentions(line, "avg bus bandwidth") || mentions(line, "out of bounds values")) {
      open_.has_ended = true;
    } else {
      read_preamble(line, words);
    }
  }

  void read_nccl_message(std::string_view message) {
    MeasuredRun& run = open_.run;
    if (mentions(message, "nccl_algo set by environment to")) {
      run.algorithm = enum_in<Algorithm>(word_after(words_of(message), "to")).value_or(Algorithm::automatic);
    } else if (mentions(message, "nccl_proto set by environment to")) {
      run.protocol = enum_in<Protocol>(word_after(words_of(message), "to"));
    } else if (mentions(message, "selected provider is efa")) {
      run.network_kind = "efa";
    } else if (mentions(message, "selected provider is cxi")) {
      run.network_kind = "slingshot";
    } else if (mentions(message, "using network socket")) {
      run.network_kind = "tcp";
    } else if (mentions(message, "net/ib : using") && mentions(message, "/roce") != mentions(message, ":1/ib")) {
      run.network_kind = mentions(message, "/roce") ? "roce" : "infiniband";
    }
  }

  /// Any line of a preamble that follows results starts the next run.
  void read_preamble(std::string_view line, const Words& words) {
    const bool is_banner = mentions(line, "nthread") && mentions(line, "ngpus");
    const bool names_program = mentions(line, "_perf") && !mentions(line, "concluded");
    const bool is_device = !word_after(words, "rank").empty() && !word_after(words, "pid").empty();
    const bool is_header = word_after(words, "count") == "type";
    if (!is_banner && !names_program && !is_device && !is_header) {
      return;
    }
    if (open_.row_lines > 0 || open_.has_failed || ((is_banner || names_program) && !open_.devices.empty())) {
      close_run();
    }
    mark_start();
    if (is_banner) {
      open_.has_banner = true;
      open_.run.shares_a_thread = whole_number_in(word_after(words, "ngpus")) > 1;
    } else if (is_device) {
      add_device(words);
    } else if (is_header) {
      open_.has_root_column = std::ranges::count(words, "root") > 0;
    } else {
      read_program_name(line);
    }
  }

  void mark_start() {
    if (open_.run.location.line == 0) {
      open_.run.location = {file_, lines_.number()};
    }
  }

  void read_program_name(std::string_view line) {
    std::string_view name = line.substr(0, line.rfind("_perf"));
    name.remove_prefix(name.find_last_of(" /") + 1);
    open_.obstacle.clear();
    if (const std::optional<Operation> operation = operation_named_in(name)) {
      open_.run.operations = {*operation};
    } else if (name == "gather" || name == "scatter" || name == "hypercube") {
      open_.obstacle = fmt::format("{} is not simulated", name);
    }
  }

  /// `Rank 3 Group 0 Pid 41 on gpu07 device 3 [0000:61:00] NVIDIA H100 80GB HBM3`
  void add_device(const Words& words) {
    const std::optional<Count> rank = whole_number_in(word_after(words, "rank"));
    const Count device = whole_number_in(word_after(words, "device")).value_or(limits::gpus_in_node);
    if (!rank || device >= limits::gpus_in_node) {
      return;
    }
    if (whole_number_in(word_after(words, "group")) > 0) {
      open_.obstacle = "it ran several groups at once (NCCL_TESTS_SPLIT)";
    }
    open_.devices[*rank] = {std::string(word_after(words, "on")), static_cast<int>(device)};
    const auto bus_id = std::find_if(std::ranges::find(words, "device"), words.end(),
                                     [](std::string_view word) { return word.ends_with(']'); });
    open_.run.gpu = bus_id == words.end() ? "" : join({bus_id + 1, words.end()}, " ");
  }

  void add_row(const NcclRow& row) {
    if (++row_lines_ > limits::log_rows) {
      throw InputError(
          {file_, lines_.number()}, "",
          fmt::format("the log has more than the limit of {} results; keep a few runs", with_commas(limits::log_rows)));
    }
    if (open_.has_ended) {
      close_run();
    }
    mark_start();
    ++open_.row_lines;
    open_.interrupted = row.time ? std::nullopt : std::optional(row);
    if (row.time) {
      open_.rows.push_back(row);
    }
  }

  void warn(const OpenRun& open, const std::string& text) {
    log_.warnings.push_back(fmt::format("{}:{}: {}", file_, open.run.location.line, text));
  }

  void close_run() {
    OpenRun open = std::exchange(open_, {});
    if (open.row_lines == 0 && !open.has_banner && open.devices.empty()) {
      return;
    }
    const Count unread = open.row_lines - std::ssize(open.rows);
    const auto wrong = static_cast<Count>(std::erase_if(open.rows, [](const NcclRow& row) { return row.is_wrong; }));
    std::erase_if(open.rows, [](const NcclRow& row) { return row.size == Bytes{}; });
    if (wrong > 0) {
      warn(open, fmt::format(
                     "the run FAILED its own check, with wrong results in {}, left out here. That is a fault to find.",
                     counted(wrong, "row")));
    }
    if (open.rows.empty()) {
      warn(open,
           open.has_failed ? "the run failed before its first result." : "the run has no results that can be read.");
      return;
    }
    if (open.has_failed || unread > 0 || (open.has_banner && !open.has_ended)) {
      warn(open, fmt::format("the run {}; its {} are used.",
                             open.has_failed ? "failed part of the way" : "is cut off or garbled",
                             counted(std::ssize(open.rows), "whole row")));
    }
    keep(std::move(open));
  }

  void keep(OpenRun open) {
    MeasuredRun& run = open.run;
    std::map<std::string, int> hosts;
    const bool lists_every_rank = !open.devices.empty() && open.devices.rbegin()->first < std::ssize(open.devices);
    for (const auto& [rank, place] : lists_every_rank ? open.devices : decltype(open.devices){}) {
      run.ranks.push_back({hosts.try_emplace(place.first, static_cast<int>(hosts.size())).first->second, place.second});
    }
    const bool is_alone = run.ranks.size() == 1;
    infer_from_rows(run, open.rows);
    const std::optional<Operation> in_file_name = operation_named_in(file_.substr(file_.rfind('/') + 1));
    if (in_file_name && std::ranges::count(run.operations, *in_file_name) > 0) {
      run.operations = {*in_file_name};
    }
    if (is_alone && run.most_ranks > run.fewest_ranks) {
      open.obstacle = "it has one rank, so it crosses no link (was nccl-tests built with MPI=1?)";
    } else if (run.operations.empty()) {
      open.obstacle = "gather and scatter are not simulated";
    }
    if (!open.obstacle.empty()) {
      warn(open, fmt::format("the run is left out: {}.", open.obstacle));
      return;
    }
    for (const NcclRow& row : open.rows) {
      run.times.push_back({row.size, row.time.value_or(Seconds{})});
    }
    log_.runs.push_back(std::move(run));
  }

  LineReader lines_;
  const std::string& file_;
  OpenRun open_;
  NcclLog log_;
  Count row_lines_ = 0;
};

}  // namespace
}  // namespace nccl_log

NcclLog parse_nccl_log(std::string_view text, const std::string& file) {
  return nccl_log::LogReader(text, file).read();
}

}  // namespace fabricsim
