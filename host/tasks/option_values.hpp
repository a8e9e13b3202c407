// Parsers for the values of options. Each throws InputError for a text that it does not accept.
#pragma once

#include "base/error.hpp"
#include "base/text.hpp"

namespace nebench::host {

inline double to_fraction(const std::string& text) { return to_number(text, 0.001, 0.999); }
inline int to_count(const std::string& text) { return int(to_integer(text, 1, 10'000'000)); }

inline auto whole_number(double min, double max) {
  return [=](const std::string& text) { return std::size_t(to_integer(text, min, max)); };
}

/// `kind` is what a message calls the value, and `known` lists the choices with commas between.
inline auto one_of(const char* kind, const std::string& known) {
  return [=](const std::string& text) { return to_choice(text, kind, split_list(known)); };
}

/// A list of choices. They come back in the order of `known`, which is the order of preference.
inline auto some_of(const char* kind, const std::string& known) {
  return [=](const std::string& list) {
    const std::vector<std::string> given = split_list(list);
    if (given.empty()) refuse("the list is empty");
    std::vector<std::string> chosen = split_list(known);
    for (const std::string& name : given) to_choice(name, kind, chosen);
    std::erase_if(chosen, [&](const std::string& name) { return !contains(given, name); });
    return chosen;
  };
}

/// A list of numbers. They come back ascending, and without repeats.
inline auto numbers(double min, double max) {
  return [=](const std::string& list) {
    std::vector<double> values;
    for (const std::string& text : split_list(list)) add_once(values, to_number(text, min, max));
    if (values.empty()) refuse("the list is empty");
    std::ranges::sort(values);
    return values;
  };
}

}  // namespace nebench::host
