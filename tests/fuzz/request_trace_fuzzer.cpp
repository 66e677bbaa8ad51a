#include <algorithm>
#include <cmath>

#include "fuzz.hpp"
#include "input/requests/request_trace.hpp"

void fabricsim::fuzz(std::string_view bytes) {
  const std::vector<ServingRequest> requests = parse_request_trace(as_text(bytes), "input").requests;
  require(!requests.empty() && requests.front().arrival == Seconds(0));
  require(std::ranges::is_sorted(requests, {}, &ServingRequest::arrival));
  for (const ServingRequest& request : requests) {
    require(std::isfinite(request.arrival.value()) && request.input > 0 && request.output > 0);
  }
}
