#include "web/run.hpp"

#include <algorithm>

#include "core/format.hpp"
#include "report/report.hpp"

namespace fabricsim {

std::unique_ptr<Run> Run::start(WorkerPool& pool, std::string request, Seconds allowed) {
  std::unique_ptr<WorkerProcess> worker = pool.take();
  if (!worker) {
    return nullptr;
  }
  std::unique_ptr<Run> run(new Run(pool, std::move(worker), allowed));
  std::ranges::replace(request, '\n', ' ');  // a second line would be a second request
  run->worker_->send(request + "\n");
  return run;
}

Run::Run(WorkerPool& pool, std::unique_ptr<WorkerProcess> worker, Seconds allowed)
    : pool_(pool), worker_(std::move(worker)), allowed_(allowed) {}

Run::~Run() {
  if (worker_) {
    pool_.give_back(nullptr);
  }
}

std::string Run::read(std::size_t most) {
  if (sent_ == line_.size() && worker_) {
    line_ = next_line();
    sent_ = 0;
  }
  std::string piece = line_.substr(sent_, most);
  sent_ += piece.size();
  return piece;
}

std::string Run::next_line() {
  constexpr std::chrono::milliseconds heartbeat{100};
  if (Seconds(std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count()) > allowed_) {
    return failure("this takes longer than the limit of " + human(allowed_) +
                   "; start the workbench with a longer --time-limit");
  }
  const std::optional<std::string> line = worker_->next_line(heartbeat);
  if (!line) {
    return failure("the simulation ended without an answer; the terminal that runs the workbench may say why");
  }
  if (line->starts_with(R"({"result")") || line->starts_with(R"({"error")")) {
    pool_.give_back(std::move(worker_));
  }
  return line->empty() ? "\n" : *line;
}

std::string Run::failure(const std::string& message) {
  worker_.reset();
  pool_.give_back(nullptr);
  return Json{{"error", {{"message", message}}}}.dump() + "\n";
}

}  // namespace fabricsim
