#include "web/server.hpp"

#include <microhttpd.h>

#include <algorithm>

#include "core/text.hpp"
#include "web/limits.hpp"
#include "web/listener.hpp"
#include "web/run.hpp"
#include "web/site.hpp"

namespace fabricsim {
namespace {

/// A report's markup has styles in it, and no script. The page loads nothing but its own files, and cannot be framed.
constexpr const char* content_policy =
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; base-uri 'self'; form-action 'none'; frame-ancestors 'none'";

MHD_Result queue(MHD_Connection* connection, unsigned status, const std::string& type, MHD_Response* response) {
  if (response == nullptr) {
    return MHD_NO;
  }
  MHD_add_response_header(response, "Content-Type", (type + "; charset=utf-8").c_str());
  MHD_add_response_header(response, "Content-Security-Policy", content_policy);
  MHD_add_response_header(response, "Cache-Control", "no-store");
  MHD_add_response_header(response, "Cross-Origin-Resource-Policy", "same-origin");
  MHD_add_response_header(response, "Referrer-Policy", "same-origin");
  MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
  const MHD_Result queued = MHD_queue_response(connection, status, response);
  MHD_destroy_response(response);
  return queued;
}

MHD_Result queue(MHD_Connection* connection, Reply reply) {
  return queue(connection, reply.status, reply.type,
               MHD_create_response_from_buffer(reply.body.size(), reply.body.data(), MHD_RESPMEM_MUST_COPY));
}

MHD_Result queue(MHD_Connection* connection, std::unique_ptr<Run> run) {
  constexpr std::size_t block_bytes = std::size_t{64} << 10;
  const auto read = [](void* running, std::uint64_t /*offset*/, char* buffer, std::size_t room) -> ssize_t {
    try {
      const std::string piece = static_cast<Run*>(running)->read(room);
      std::ranges::copy(piece, buffer);
      return piece.empty() ? MHD_CONTENT_READER_END_OF_STREAM : std::ssize(piece);
    } catch (const std::exception&) {
      return MHD_CONTENT_READER_END_WITH_ERROR;
    }
  };
  const auto release = [](void* running) { delete static_cast<Run*>(running); };
  return queue(connection, MHD_HTTP_OK, "application/x-ndjson",
               MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, block_bytes, read, run.release(), release));
}

RequestHead head_of(MHD_Connection* connection, const char* method, const char* path) {
  const char* token = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "token");
  RequestHead head{method, path, token == nullptr ? "" : token};
  const auto add = [](void* to, MHD_ValueKind /*kind*/, const char* name, const char* value) {
    static_cast<RequestHead*>(to)->headers.emplace(lower_case(name), value == nullptr ? "" : value);
    return MHD_YES;
  };
  MHD_get_connection_values(connection, MHD_HEADER_KIND, add, &head);
  return head;
}

}  // namespace

class Server::Daemon {
 public:
  Daemon(const Listener& listener, const ServerOptions& options)
      : site_(listener.port, options.job), time_limit_(options.time_limit) {
    const MHD_RequestCompletedCallback drop_body = [](void* /*unused*/, MHD_Connection* /*connection*/, void** body,
                                                      MHD_RequestTerminationCode /*why*/) {
      delete static_cast<std::string*>(*body);
    };
    // clang-format off
    daemon_ = MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION, 0, nullptr, nullptr, &on_request, this,
        MHD_OPTION_LISTEN_SOCKET, listener.socket,
        MHD_OPTION_CONNECTION_LIMIT, limits::workbench_connections,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, limits::workbench_header_bytes,
        MHD_OPTION_CONNECTION_TIMEOUT, static_cast<unsigned>(limits::workbench_silence.count()),
        MHD_OPTION_NOTIFY_COMPLETED, drop_body, nullptr,
        MHD_OPTION_END);
    // clang-format on
    if (daemon_ == nullptr) {
      throw std::runtime_error("cannot start the workbench's server");
    }
  }
  Daemon(const Daemon&) = delete;
  Daemon& operator=(const Daemon&) = delete;
  ~Daemon() { MHD_stop_daemon(daemon_); }

  const Site& site() const { return site_; }

 private:
  /// The library calls this for a request's head, then for each piece of its body, and then once more.
  static MHD_Result on_request(void* self, MHD_Connection* connection, const char* path, const char* method,
                               const char* /*version*/, const char* piece, std::size_t* size, void** so_far) {
    auto& daemon = *static_cast<Daemon*>(self);
    auto* body = static_cast<std::string*>(*so_far);
    try {
      if (body == nullptr) {
        if (const std::optional<Reply> reply = daemon.site_.reply_to(head_of(connection, method, path))) {
          return queue(connection, *reply);
        }
        *so_far = new std::string;
        return MHD_YES;
      }
      if (*size > 0) {
        body->append(piece, std::exchange(*size, 0));
        return MHD_YES;
      }
      std::unique_ptr<Run> run = Run::start(daemon.workers_, std::move(*body), daemon.time_limit_);
      return run ? queue(connection, std::move(run))
                 : queue(connection, {503, "Too much is running at once; cancel something, or wait for it."});
    } catch (const std::exception& error) {
      return queue(connection, {500, error.what()});
    }
  }

  Site site_;
  Seconds time_limit_;
  WorkerPool workers_;
  MHD_Daemon* daemon_ = nullptr;
};

Server::Server(const ServerOptions& options)
    : daemon_(std::make_unique<Daemon>(listen_on_loopback(options.port), options)) {}

Server::~Server() = default;

std::string Server::address() const { return daemon_->site().address(); }

}  // namespace fabricsim
