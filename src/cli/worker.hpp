#pragma once

#include <string>
#include <vector>

namespace fabricsim {

/// `fabricsim worker [--confined]`: runs commands for the Python package and the workbench, in a process that they can
/// lose, since SimGrid aborts on what it dislikes. It loads once, and ends when either end of its pipes is closed.
///
/// A request is one line of JSON on standard input:
///   words      as typed after `fabricsim`
///   folder     the working directory
///   files      by path, the text that stands for each file; `hex_files` likewise, as bytes in hexadecimal
///   page       true for the HTML report too, from a command that has one
/// Lines of `progress`, `info` and `warning` answer it on standard output, and last one of `result` or `error`.
///
/// A confined worker stays in its folder, reads nothing outside it and the catalogs, writes no file, and has a limit
/// on its memory.
void run_worker(const std::vector<std::string>& options);

}  // namespace fabricsim
