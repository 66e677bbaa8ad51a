#pragma once

#include <cstdint>
#include <optional>

namespace fabricsim {

/// A socket that listens on 127.0.0.1, and on no other address. Whoever takes it closes it.
struct Listener {
  int socket = -1;
  std::uint16_t port = 0;
};

/// Port 0 is any that is free. With none, it is the usual one if that is free. Throws an InputError if it cannot.
Listener listen_on_loopback(std::optional<std::uint16_t> port);

}  // namespace fabricsim
