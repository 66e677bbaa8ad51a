#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "core/quantity.hpp"
#include "report/report.hpp"

namespace fabricsim {

struct ServerOptions {
  std::optional<std::uint16_t> port;  ///< 0 for any that is free; by default the usual one, if that is free
  Seconds time_limit{600};            ///< of one request
  Json job;                           ///< what the page starts from, or null
};

/// Serves the workbench on the loopback address, from threads of its own, for as long as it lives. It simulates
/// nothing and parses no user's text itself: its workers do.
class Server {
 public:
  explicit Server(const ServerOptions& options);
  ~Server();

  std::string address() const;

 private:
  class Daemon;
  std::unique_ptr<Daemon> daemon_;
};

}  // namespace fabricsim
