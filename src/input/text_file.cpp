#include "input/text_file.hpp"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <optional>

#include "core/error.hpp"
#include "core/format.hpp"
#include "core/text.hpp"
#include "input/file_access.hpp"

namespace fabricsim {
namespace {

std::optional<std::string> to_utf8(std::string bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    return std::nullopt;
  }
  std::string text(3 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  return unread == 0 ? std::optional(std::move(text)) : std::nullopt;
}

std::string with_line_feeds(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  for (std::size_t index = 0; index < text.size(); ++index) {
    if (!text.substr(index).starts_with("\r\n")) {
      plain += text[index] == '\r' ? '\n' : text[index];
    }
  }
  return plain;
}

}  // namespace

std::string read_bytes(const std::filesystem::path& file, Count limit) {
  const auto refuse = [&](const std::string& problem) { return InputError({file.string()}, "", problem); };
  const auto too_long = [&] {
    return refuse(fmt::format("the file is larger than the limit of {}; check that it is the right one",
                              human(Bytes(static_cast<double>(limit)))));
  };
  if (const std::string* held = held_bytes(file)) {
    return std::ssize(*held) > limit ? throw too_long() : *held;
  }
  check_within_reach(file);
  std::error_code unknown;
  if (std::filesystem::is_directory(file, unknown)) {
    throw refuse("this is a folder; name a file in it");
  }
  const std::uintmax_t size = std::filesystem::file_size(file, unknown);
  if (!unknown && size > static_cast<std::uintmax_t>(limit)) {
    throw too_long();
  }
  std::ifstream stream(file, std::ios::binary);
  if (!stream) {
    throw refuse(fmt::format("cannot open it ({}); check the path", std::strerror(errno)));
  }
  std::string bytes;
  std::array<char, 65536> block{};
  while (stream.read(block.data(), block.size()) || stream.gcount() > 0) {
    bytes.append(block.data(), stream.gcount());
    if (std::ssize(bytes) > limit) {
      throw too_long();
    }
  }
  if (stream.bad()) {
    throw refuse("reading it failed part of the way; check the disk");
  }
  return bytes;
}

std::string decode_text(std::string_view bytes, const std::string& file) {
  const bool utf16 = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  std::optional<std::string> text = to_utf8(std::string(bytes), utf16 ? "UTF-16" : "UTF-8");
  if (!text && !utf16) {
    text = to_utf8(std::string(bytes), "WINDOWS-1252");
  }
  if (!text || text->find('\0') != std::string::npos) {
    throw InputError({file}, "", "this is not a text file; save it as UTF-8");
  }
  constexpr std::string_view byte_order_mark = "\uFEFF";
  const std::size_t start = text->starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
  return with_plain_spaces(with_line_feeds(std::string_view(*text).substr(start)));
}

std::string read_text_file(const std::filesystem::path& file, Count limit) {
  return decode_text(read_bytes(file, limit), file.string());
}

}  // namespace fabricsim
