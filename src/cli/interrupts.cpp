#include "cli/interrupts.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <utility>

namespace fabricsim {
namespace {

std::atomic<const char*> file_to_remove = nullptr;
std::atomic<const char*> text_to_print = nullptr;

/// Dies of the signal, so that a shell's loop stops too.
void clear_up_and_die(int signal) {
  if (const char* file = file_to_remove) {
    unlink(file);
  }
  if (const char* text = text_to_print) {
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text, std::strlen(text));
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void clear_up_on_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // What nohup has the program ignore stays ignored.
    if (struct sigaction action{}; sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) {
      action.sa_handler = clear_up_and_die;
      sigaction(signal, &action, nullptr);
    }
  }
}

RemovedOnInterrupt::RemovedOnInterrupt(std::string file) : file_(std::move(file)) { file_to_remove = file_.c_str(); }

RemovedOnInterrupt::~RemovedOnInterrupt() { file_to_remove = nullptr; }

void print_on_interrupt(const char* text) { text_to_print = text; }

}  // namespace fabricsim
