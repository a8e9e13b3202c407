#pragma once

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "report/text_table.hpp"

namespace nebench::host {

using Json = nlohmann::ordered_json;

inline void print_json(const Json& value) {
  fmt::print("{}\n", value.dump(2, ' ', false, Json::error_handler_t::replace));
}

/// A flat object, as JSON or as a table for people.
inline void print_fields(const Json& fields, bool as_json) {
  if (as_json) return print_json(fields);
  TextRows rows;
  for (const auto& field : fields.items()) {
    const Json& value = field.value();
    rows.push_back({field.key(), value.is_number_float()
                                     ? fmt::format("{:.4g}", value.get<double>())
                                 : value.is_string() ? value.get<std::string>()
                                 : value.is_null()   ? "-"
                                                     : value.dump()});
  }
  fmt::print("{}", format_table(rows, 2));
}

}  // namespace nebench::host
