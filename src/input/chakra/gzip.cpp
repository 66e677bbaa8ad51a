#include <fmt/core.h>

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <memory>

#include "core/format.hpp"
#include "input/chakra/chakra_file.hpp"

namespace fabricsim {

std::string gunzipped(std::string bytes, Count limit, const std::string& file) {
  if (!bytes.starts_with("\x1F\x8B")) {
    return bytes;
  }
  constexpr int gzip_window = MAX_WBITS + 16;
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(bytes.data()), .avail_in = static_cast<uInt>(bytes.size())};
  if (inflateInit2(&stream, gzip_window) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> closer(&stream, inflateEnd);
  std::string plain;
  std::array<char, 65536> block{};
  for (int status = Z_OK; status != Z_STREAM_END || stream.avail_in > 0;) {
    if (status == Z_STREAM_END) {
      inflateReset(&stream);  // several streams may follow each other
    }
    stream.next_out = reinterpret_cast<Bytef*>(block.data());
    stream.avail_out = block.size();
    status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) {
      throw InputError({file}, "", "the gzip data are damaged or cut off; copy the file again");
    }
    const std::size_t unpacked = block.size() - stream.avail_out;
    if (static_cast<Count>(plain.size() + unpacked) > limit) {
      throw InputError({file}, "",
                       fmt::format("unpacked, the file is larger than the limit of {}; record a single step",
                                   human(Bytes(static_cast<double>(limit)))));
    }
    plain.append(block.data(), unpacked);
  }
  return plain;
}

}  // namespace fabricsim
