#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <stop_token>

namespace fabricsim {

/// Work was asked to stop, and did. It is no mistake of the user's, so nothing but a front catches it.
class Cancelled : public std::exception {
 public:
  const char* what() const noexcept override { return "stopped before the end"; }
};

/// Who hears how far long work has come, and may ask it to stop. No result depends on either.
class Progress {
 public:
  /// Hears the share of the whole work that is done, from one thread at a time.
  using Listener = std::function<void(double)>;

  /// Nobody hears, and nobody stops it.
  Progress() = default;
  explicit Progress(Listener listener, std::stop_token stop = {});

  /// Throws `Cancelled` once a stop is asked for. Cheap enough for an inner loop, and safe from any thread.
  void check() const {
    if (stop_.stop_requested()) {
      throw Cancelled();
    }
  }
  /// Checks too.
  void report(double share) const;

  /// For a piece of the work, which takes the progress from one share to the other.
  Progress part(double from, double to) const;
  /// For one of `count` equal pieces.
  Progress piece(std::size_t index, std::size_t count) const;
  /// Stops with this one and tells nobody: for pieces that run side by side.
  Progress unheard() const { return Progress({}, stop_); }

 private:
  Listener listener_;
  std::stop_token stop_;
};

}  // namespace fabricsim
