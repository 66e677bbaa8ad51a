#include "cli/attachments.hpp"

#include <filesystem>
#include <map>

#include "cli/output.hpp"

namespace fabricsim {

std::vector<std::string> file_options(const Command& command, const Arguments& arguments) {
  std::vector<std::string> options{"--output"};
  for (const Option& option : command.options) {
    if (option.attaches) {
      options.push_back(option.name);
    }
  }
  std::erase_if(options, [&](const std::string& option) { return !arguments.has(option); });
  return options;
}

void check_files_to_write(const Command& command, const Arguments& arguments) {
  std::map<std::filesystem::path, std::string> writers;
  for (const std::string& option : file_options(command, arguments)) {
    const std::string file = arguments.text(option);
    (option == "--svg" ? check_writable_folder : check_writable)(file);
    const auto [first, is_new] = writers.try_emplace(std::filesystem::absolute(file).lexically_normal(), option);
    if (std::error_code missing; !is_new && !std::filesystem::is_other(file, missing)) {
      throw InputError(option, "names the same file as " + first->second + "; give each its own");
    }
  }
}

void write_attachments(const Report& report, const Arguments& arguments) {
  for (const auto& [name, content] : report.attachments) {
    const std::size_t slash = name.find('/');
    const std::string option = "--" + name.substr(0, slash);
    if (arguments.has(option) && slash != std::string::npos) {
      std::filesystem::create_directory(arguments.text(option));
      write_file(arguments.text(option) + name.substr(slash), content);
    } else if (arguments.has(option)) {
      write_file(arguments.text(option), content);
    }
  }
}

}  // namespace fabricsim
