#pragma once

#include <string>

// Ctrl-C, a kill and a closed terminal end the program at once, whatever it is computing. These clear up after it.
namespace fabricsim {

void clear_up_on_interrupts();

/// While this lives, an interrupt removes the file. One at a time.
class RemovedOnInterrupt {
 public:
  explicit RemovedOnInterrupt(std::string file);
  RemovedOnInterrupt(const RemovedOnInterrupt&) = delete;
  RemovedOnInterrupt& operator=(const RemovedOnInterrupt&) = delete;
  ~RemovedOnInterrupt();

 private:
  std::string file_;
};

/// An interrupt prints this on standard error. It is a literal, or null for nothing.
void print_on_interrupt(const char* text);

}  // namespace fabricsim
