#include "launch_promises.hpp"

void fabricsim::fuzz(std::string_view bytes) { check_promises(launch::read_megatron_script(as_text(bytes), "input")); }
