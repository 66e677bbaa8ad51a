#include "launch_promises.hpp"

void fabricsim::fuzz(std::string_view bytes) { check_promises(launch::read_deepspeed_json(as_text(bytes), "input")); }
