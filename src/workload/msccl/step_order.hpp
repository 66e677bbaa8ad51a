#pragma once

#include <array>
#include <span>

#include "workload/msccl/msccl_program.hpp"

namespace fabricsim::msccl {

/// What holds each step of a program back, and an order in which all can run.
class StepOrder {
 public:
  /// Throws an InputError for a send with no receive to match it, and for a deadlock.
  explicit StepOrder(const Program& program);

  const std::vector<int>& steps() const { return order_; }
  /// The steps that must have ended before this one can.
  std::span<const int> after(int step) const { return std::span(waits_[step].steps).first(waits_[step].count); }
  /// The step whose message a receiving step takes.
  int sender_of(int step) const { return senders_[step]; }

 private:
  struct Waits {
    std::array<int, 4> steps{};  ///< its block's last, the one it names, its sender, and the one that frees its slot
    std::size_t count = 0;
  };

  void wait(int step, int earlier) { waits_[step].steps.at(waits_[step].count++) = earlier; }
  void match_messages(const Program& program);

  std::vector<Waits> waits_;
  std::vector<int> senders_;
  std::vector<int> order_;
};

/// "step 2 of block 5 on GPU 1"
std::string step_name(const Program& program, int step);

[[noreturn]] void refuse_step(const Program& program, int step, const std::string& problem);

}  // namespace fabricsim::msccl
