#include "web/site.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <random>

#include "core/format.hpp"
#include "core/text.hpp"
#include "input/plain_text.hpp"
#include "report/render/html/style.hpp"
#include "web/limits.hpp"
#include "web/page_files.hpp"

namespace fabricsim {
namespace {

/// 128 bits.
std::string random_name() {
  std::random_device source("/dev/urandom");
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", source(), source(), source(), source());
}

std::string media_type(const std::string& file) {
  static const std::map<std::string, std::string> types{{".html", "text/html"},
                                                        {".css", "text/css"},
                                                        {".js", "text/javascript"},
                                                        {".json", "application/json"},
                                                        {".svg", "image/svg+xml"}};
  return types.at(std::filesystem::path(file).extension());
}

std::optional<Reply> refusal_of_body(const RequestHead& request) {
  if (request.headers.count("content-length") != 1 || request.headers.contains("transfer-encoding")) {
    return Reply{411, "The request must give its length."};
  }
  const std::optional<Count> length = whole_number_in(request.headers.find("content-length")->second);
  if (!length || *length > static_cast<Count>(limits::workbench_body_bytes)) {
    return Reply{413, fmt::format("The request is larger than the limit of {}; use the command line.",
                                  human(Bytes(static_cast<double>(limits::workbench_body_bytes))))};
  }
  return std::nullopt;
}

}  // namespace

Site::Site(std::uint16_t port, const Json& job)
    : port_(std::to_string(port)), token_(random_name()), files_(page_files()) {
  constexpr std::string_view placeholder = "TOKEN";
  std::string& page = files_.at("index.html");
  page.replace(page.find(placeholder), placeholder.size(), token_);
  files_["report.css"] = html::style_sheet();
  // By `launch` the page tells a reload, which keeps its job, from a new start with another.
  files_["start.json"] =
      Json{{"launch", random_name()}, {"job", job}, {"body_bytes", limits::workbench_body_bytes}}.dump(
          -1, ' ', false, Json::error_handler_t::replace);
}

std::string Site::address() const { return fmt::format("http://127.0.0.1:{}/?token={}", port_, token_); }

/// Another Host is a name that was rebound to this machine, and another Origin is another site's page.
bool Site::is_from_here(const RequestHead& request) const {
  if (request.headers.count("host") != 1) {
    return false;
  }
  const std::string host = lower_case(request.headers.find("host")->second);
  const std::string port = port_ == "80" ? "" : ":" + port_;
  const auto [first, end] = request.headers.equal_range("origin");
  return (host == "127.0.0.1" + port || host == "localhost" + port) &&
         std::all_of(first, end, [&](const auto& origin) { return origin.second == "http://" + host; });
}

/// In a time that does not tell how much of it was right.
bool Site::is_token(std::string_view text) const {
  unsigned difference = text.size() == token_.size() ? 0 : 1;
  for (std::size_t index = 0; index < std::min(text.size(), token_.size()); ++index) {
    difference |= static_cast<unsigned char>(text[index] ^ token_[index]);
  }
  return difference == 0;
}

std::optional<Reply> Site::reply_to(const RequestHead& request) const {
  if (!is_from_here(request)) {
    return Reply{403, "The workbench answers only its own page, at 127.0.0.1 or localhost."};
  }
  const std::size_t slash = request.path.find('/', 1);
  const bool is_under_token = slash != std::string::npos && is_token(request.path.substr(1, slash - 1));
  if (!is_under_token && !is_token(request.token)) {
    return Reply{403, "Open the whole address that `fabricsim ui` printed. Its token is new at each start."};
  }
  const std::string name = is_under_token ? request.path.substr(slash + 1) : request.path == "/" ? "index.html" : "";
  if (request.method == "POST") {
    std::optional<Reply> refusal = refusal_of_body(request);
    if (refusal || name == "run") {
      return refusal;
    }
  }
  const auto file = files_.find(name);
  if (file == files_.end() || (request.method != "GET" && request.method != "HEAD")) {
    return Reply{404, "The workbench has no such page."};
  }
  return Reply{200, file->second, media_type(name)};
}

}  // namespace fabricsim
