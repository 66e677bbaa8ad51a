#include "input/chakra/chakra_message.hpp"

#include <algorithm>
#include <array>
#include <protozero/pbf_reader.hpp>

namespace fabricsim {
namespace chakra {
namespace {

using protozero::pbf_reader;
using protozero::tag_and_type;

constexpr std::uint32_t varint(std::uint32_t field) { return tag_and_type(field, protozero::pbf_wire_type::varint); }
constexpr std::uint32_t four_bytes(std::uint32_t field) {
  return tag_and_type(field, protozero::pbf_wire_type::fixed32);
}
constexpr std::uint32_t eight_bytes(std::uint32_t field) {
  return tag_and_type(field, protozero::pbf_wire_type::fixed64);
}
constexpr std::uint32_t delimited(std::uint32_t field) {
  return tag_and_type(field, protozero::pbf_wire_type::length_delimited);
}

std::string_view text_of(pbf_reader& field) {
  const protozero::data_view view = field.get_view();
  return {view.data(), view.size()};
}

/// Producers differ on the width of their integers, so any number will do. Skips a field that is none.
std::optional<double> number_of(pbf_reader& field) {
  switch (field.tag_and_type()) {
    case eight_bytes(3):
      return field.get_double();
    case four_bytes(5):
      return field.get_float();
    case varint(7):  // int32
    case varint(9):
      return static_cast<double>(field.get_int64());
    case varint(11):  // uint32
    case varint(13):
    case varint(27):  // bool
      return static_cast<double>(field.get_uint64());
    case varint(15):  // sint32
    case varint(17):
      return static_cast<double>(field.get_sint64());
    case four_bytes(19):
      return field.get_fixed32();
    case eight_bytes(21):
      return static_cast<double>(field.get_fixed64());
    case four_bytes(23):
      return field.get_sfixed32();
    case eight_bytes(25):
      return static_cast<double>(field.get_sfixed64());
    default:
      field.skip();
      return std::nullopt;
  }
}

bool holds_false(pbf_reader list) {
  while (list.next()) {
    if (list.tag_and_type() != delimited(1)) {
      list.skip();
    } else if (text_of(list).find('\0') != std::string_view::npos) {
      return true;
    }
  }
  return false;
}

void read_attribute(pbf_reader attribute, ChakraMessage& node) {
  static constexpr auto numbers = std::to_array<std::pair<std::string_view, std::optional<double> ChakraMessage::*>>({
      {"comm_type", &ChakraMessage::comm_type},
      {"comm_size", &ChakraMessage::comm_size},
      {"comm_src", &ChakraMessage::comm_src},
      {"comm_dst", &ChakraMessage::comm_dst},
      {"comm_tag", &ChakraMessage::comm_tag},
      {"num_ops", &ChakraMessage::num_ops},
      {"tensor_size", &ChakraMessage::tensor_size},
      {"is_cpu_op", &ChakraMessage::is_cpu_op},
      {"pg_name", &ChakraMessage::pg_number},
  });
  std::string_view name;
  std::string_view text;
  std::optional<double> number;
  bool has_false = false;
  while (attribute.next()) {
    if (attribute.tag_and_type() == delimited(1)) {
      name = text_of(attribute);
    } else if (attribute.tag_and_type() == delimited(28)) {  // bool_list
      has_false = holds_false(attribute.get_message());
    } else if (attribute.tag_and_type() == delimited(29)) {  // string_val
      text = text_of(attribute);
    } else if (const std::optional<double> value = number_of(attribute)) {
      number = value;
    }
  }
  for (const auto& [known, field] : numbers) {
    if (name == known) {
      node.*field = number;
    }
  }
  if (name == "pg_name") {
    node.pg_name = text;
  } else if (name == "involved_dim") {
    node.skips_a_dimension = has_false;
  }
}

void read_ids(pbf_reader& field, std::vector<std::uint64_t>& ids) {
  if (field.wire_type() == protozero::pbf_wire_type::varint) {
    ids.push_back(field.get_uint64());
    return;
  }
  const std::string_view packed = text_of(field);
  for (const char* next = packed.data(); next != packed.data() + packed.size();) {
    ids.push_back(protozero::decode_varint(&next, packed.data() + packed.size()));
  }
}

}  // namespace
}  // namespace chakra

ChakraMessage decode_chakra_message(std::string_view bytes) {
  using chakra::delimited;
  using chakra::varint;
  ChakraMessage node;
  for (protozero::pbf_reader field(bytes.data(), bytes.size()); field.next();) {
    switch (field.tag_and_type()) {
      case varint(1):
        node.id = field.get_uint64();
        break;
      case delimited(2):
        node.name = chakra::text_of(field);
        break;
      case varint(3):
        node.type = field.get_uint64();
        break;
      case varint(4):
      case delimited(4):
        chakra::read_ids(field, node.control_dependencies);
        break;
      case varint(5):
      case delimited(5):
        chakra::read_ids(field, node.data_dependencies);
        break;
      case varint(7):
        node.duration_micros = field.get_uint64();
        break;
      case delimited(8):
        if (protozero::pbf_reader inputs = field.get_message();
            inputs.next(1, protozero::pbf_wire_type::length_delimited)) {
          node.input_values = chakra::text_of(inputs);
        }
        break;
      case delimited(10):
        chakra::read_attribute(field.get_message(), node);
        break;
      default:
        field.skip();
    }
  }
  return node;
}

}  // namespace fabricsim
