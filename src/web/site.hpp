#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "report/report.hpp"

namespace fabricsim {

/// What is known of a request before its body is read.
struct RequestHead {
  std::string method;
  std::string path;
  std::string token;                                ///< from the query
  std::multimap<std::string, std::string> headers;  ///< with their names in lower case
};

struct Reply {
  unsigned status = 0;
  std::string body;
  std::string type = "text/plain";
};

/// Who is answered, and with what. All is behind a new random token: `/?token=T` is the page, `/T/NAME` one of its
/// files, and `/T/run` takes a worker's request. No path reaches the disk.
class Site {
 public:
  /// `job` is what the page starts from, or null.
  Site(std::uint16_t port, const Json& job);

  std::string address() const;
  /// A refusal or a file. Nothing for a request to run, whose body is then within the limit.
  std::optional<Reply> reply_to(const RequestHead& request) const;

 private:
  bool is_from_here(const RequestHead& request) const;
  bool is_token(std::string_view text) const;

  std::string port_;
  std::string token_;
  std::map<std::string, std::string> files_;
};

}  // namespace fabricsim
