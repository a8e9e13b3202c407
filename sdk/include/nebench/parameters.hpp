// Typed parameters: a method binds each to a member, whose initial value is the default.
#pragma once

#include <algorithm>
#include <charconv>
#include <concepts>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include <nebench/abi.h>

namespace nebench {

/// What there is to say about a parameter of type T. `paper` and `quick` are its tuning grids.
template <class T>
struct Declaration {
  std::string help;
  double min = -std::numeric_limits<double>::infinity();  ///< Inclusive, as `max` is.
  double max = std::numeric_limits<double>::infinity();
  std::vector<std::string> choices;  ///< For an enum: the names of its values, in order from 0.
  std::vector<T> paper;
  std::vector<T> quick;
};

/// A parameter that the method did not declare, spelt as the user gave it.
struct Undeclared {
  std::string name;
  std::string text;
};

class Parameters {
 public:
  /// One parameter, spelt as the ABI wants it.
  struct Entry {
    std::string name, help;
    std::uint32_t type;
    double min, max;
    std::string default_value, choices, paper, quick;
    std::function<void(const nb_value&)> assign;
  };

  /// `member` is an integer, a floating-point number, a bool, an enum or a std::string.
  template <class T>
  void add(const std::string& name, T& member, const Declaration<T>& declaration) {
    const auto spell_value = [&](const T& value) { return spell(value, declaration.choices); };
    Entry entry{.name = name,
                .help = declaration.help,
                .type = type_of<T>(),
                .min = declaration.min,
                .max = declaration.max,
                .default_value = spell_value(member),
                .choices = join(declaration.choices, std::identity()),
                .paper = join(declaration.paper, spell_value),
                .quick = join(declaration.quick, spell_value)};
    if constexpr (std::is_arithmetic_v<T>) {
      entry.min = std::max(entry.min, double(std::numeric_limits<T>::lowest()));
      entry.max = std::min(entry.max, double(std::numeric_limits<T>::max()));
    }
    entry.assign = [&member, choices = declaration.choices](const nb_value& value) {
      member = read<T>(value, choices);
    };
    entries_.push_back(std::move(entry));
  }

  /// Declares `dim` as every method does, with the widths of Gurukar et al. as its paper grid.
  void add_dim(int& dim, std::vector<int> quick = {}) {
    add("dim", dim,
        {.help = "Width of the node vectors",
         .min = 1,
         .max = 65536,
         .paper = {64, 128, 256},
         .quick = std::move(quick)});
  }

  /// Accepts parameters of any other name too. They arrive in `member`, sorted by name.
  void add_undeclared(std::vector<Undeclared>& member) { undeclared_ = &member; }

  const std::vector<Entry>& entries() const { return entries_; }
  bool accepts_undeclared() const { return undeclared_ != nullptr; }

  /// Writes the values to the members that are bound to them.
  void assign(const nb_setting& setting) const {
    for (std::size_t index = 0; index < setting.count; ++index) {
      const nb_value& value = *setting.values[index];
      if (index < entries_.size()) {
        entries_[index].assign(value);
      } else if (accepts_undeclared()) {
        undeclared_->push_back({value.name, value.text});
      }
    }
  }

 private:
  template <class T>
  static constexpr std::uint32_t type_of() {
    if (std::same_as<T, bool>) return NB_BOOLEAN;
    if (std::integral<T>) return NB_INTEGER;
    return std::floating_point<T> ? NB_REAL : NB_TEXT;
  }

  template <class T>
  static std::string spell(const T& value, const std::vector<std::string>& choices) {
    if constexpr (std::same_as<T, bool>) {
      return value ? "true" : "false";
    } else if constexpr (std::is_enum_v<T>) {
      return choices.at(static_cast<std::size_t>(value));
    } else if constexpr (std::is_arithmetic_v<T>) {
      char digits[32];
      return {digits, std::to_chars(digits, std::end(digits), value).ptr};
    } else {
      return value;
    }
  }

  template <class T>
  static T read(const nb_value& value, const std::vector<std::string>& choices) {
    if constexpr (std::is_enum_v<T>) {
      return static_cast<T>(std::ranges::find(choices, value.text) - choices.begin());
    } else if constexpr (std::integral<T>) {
      return static_cast<T>(value.integer);
    } else if constexpr (std::floating_point<T>) {
      return static_cast<T>(value.real);
    } else {
      return value.text;
    }
  }

  template <class T>
  static std::string join(const std::vector<T>& values, const auto& spell_value) {
    std::string list;
    for (const T& value : values) {
      if (!list.empty()) list += ',';
      list += spell_value(value);
    }
    return list;
  }

  std::vector<Entry> entries_;
  std::vector<Undeclared>* undeclared_ = nullptr;
};

}  // namespace nebench
