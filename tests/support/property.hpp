#pragma once

#include <sstream>

#include <doctest/doctest.h>
#include <rapidcheck.h>

namespace nebench::test {

/// Checks a RapidCheck property from a fixed seed, and shows the shrunk counter-example if any.
void check_property(const auto& property, int cases = 100) {
  rc::detail::TestParams parameters;
  parameters.seed = 1;
  parameters.maxSuccess = cases;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  INFO(message.str());
  CHECK(result.template is<rc::detail::SuccessResult>());
}

}  // namespace nebench::test
