#include "web/listener.hpp"

#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "core/error.hpp"

namespace fabricsim {

Listener listen_on_loopback(std::optional<std::uint16_t> port) {
  // A browser keeps a page's saved work by its port.
  constexpr std::uint16_t usual_port = 8642;
  sockaddr_in address{
      .sin_family = AF_INET, .sin_port = htons(port.value_or(usual_port)), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* any_address = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  const int yes = 1;
  const int listening = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (listening >= 0 && setsockopt(listening, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
      bind(listening, any_address, size) == 0 && listen(listening, SOMAXCONN) == 0 &&
      getsockname(listening, any_address, &size) == 0) {
    return {listening, ntohs(address.sin_port)};
  }
  const int failure = errno;
  close(listening);
  if (!port) {
    return listen_on_loopback(0);
  }
  throw InputError("--port", fmt::format("cannot listen on {} ({}); give another, or 0 for any that is free", *port,
                                         std::strerror(failure)));
}

}  // namespace fabricsim
