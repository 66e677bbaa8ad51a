#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fabricsim {

struct Key;

/// A field of a description, seen without its C++ type. The reader, the printer, the reference page and the JSON Schema
/// all walk slots. Each call below exists for the kinds that its comment names. A call that reaches into an optional
/// field gives it a value.
class Slot {
 public:
  enum class Kind { count, number, flag, text, path, quantity, indices, choice, section, list, map };

  virtual ~Slot() = default;

  virtual Kind kind() const = 0;
  bool is_scalar() const { return kind() < Kind::section; }
  virtual bool is_optional() const = 0;
  /// False for an optional field with no value.
  virtual bool is_set() const = 0;
  virtual void reset() = 0;

  virtual std::string type_name() const = 0;             ///< scalars: "whole number", "bandwidth"
  virtual void parse(std::string_view text) = 0;         ///< scalars
  virtual std::string print() = 0;                       ///< scalars: text that `parse` reads back
  virtual double number() = 0;                           ///< count, number, quantity: in base units
  virtual std::vector<std::string> choices() const = 0;  ///< choice; a map whose names are an enum's

  virtual std::vector<Key> keys() = 0;  ///< section

  virtual std::size_t size() = 0;                             ///< list
  virtual std::unique_ptr<Slot> item(std::size_t index) = 0;  ///< list: grows it to hold the index

  virtual std::vector<std::string> names() = 0;                    ///< map
  virtual std::unique_ptr<Slot> entry(std::string_view name) = 0;  ///< map: adds the name
};

/// Who gave a field its value: the typical section, a base, or the user beside or after the brief.
enum class Writer { typical, base, user };

/// How a section that is given in brief, by a few totals, gets its other fields.
struct Brief {
  std::string_view typical;             ///< the preset that such a section starts from
  std::vector<std::string_view> whole;  ///< with these keys too, it does so even where another section stood
  /// Runs once the section is read. Its argument, and its errors, name keys within the section.
  std::function<void(const std::function<Writer(std::string_view)>&)> complete;
};

/// The one declaration of a scenario key. Its default is the field's initial value, unless `by_default` describes it.
struct Key {
  std::string_view name;
  std::shared_ptr<Slot> slot;
  std::string_view help;

  std::optional<double> minimum;  ///< in base units; also holds for each item of a list or map
  std::optional<double> maximum;
  bool above_zero = false;
  bool is_required = false;
  bool is_notable = false;
  std::string_view default_text;
  std::string_view catalog;
  std::string_view default_preset;
  std::shared_ptr<const Brief> brief;

  Key between(double least, double most) && {
    minimum = least;
    maximum = most;
    return std::move(*this);
  }
  Key at_least(double least) && { return with(&Key::minimum, least); }
  Key at_most(double most) && { return with(&Key::maximum, most); }
  Key positive() && { return with(&Key::above_zero, true); }
  /// Must be given wherever its section is.
  Key required() && { return with(&Key::is_required, true); }
  /// When the user leaves it out, reports list it among the defaults that were assumed.
  Key notable() && { return with(&Key::is_notable, true); }
  /// In words, the default of an optional field that depends on other keys.
  Key by_default(std::string_view text) && { return with(&Key::default_text, text); }
  /// The section may be a preset of this folder (`topologies/gpus`), a file's path, or a mapping with `base:`.
  Key presets(std::string_view folder) && { return with(&Key::catalog, folder); }
  /// The preset that the section starts from when it names no other.
  Key starts_from(std::string_view preset) && { return with(&Key::default_preset, preset); }
  /// A section that has this key and no base is given in brief.
  Key briefs(Brief how) && { return with(&Key::brief, std::make_shared<const Brief>(std::move(how))); }

 private:
  template <class Field, class Value>
  Key with(Field Key::*field, Value value) {
    this->*field = std::move(value);
    return std::move(*this);
  }
};

using Keys = std::vector<Key>;

}  // namespace fabricsim
