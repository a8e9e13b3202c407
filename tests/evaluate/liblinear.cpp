#include "evaluate/liblinear.hpp"

#include <cmath>

#include <linear.h>

#include <nebench/kit/random.hpp>

namespace nebench::test {

std::vector<double> Problem::solve_with_liblinear() const {
  const int columns = int(features.width()) + 1;
  std::vector<std::vector<feature_node>> rows;
  std::vector<feature_node*> pointers;
  std::vector<double> targets;
  for (std::size_t i = 0; i < features.count(); ++i) {
    if (signs[i] == 0) continue;
    auto& row = rows.emplace_back();
    for (const float value : features[i]) row.push_back({int(row.size()) + 1, value});
    row.push_back({columns, 1});
    row.push_back({-1, 0});
    pointers.push_back(row.data());
    targets.push_back(signs[i]);
  }
  const problem data{int(rows.size()), columns, targets.data(), pointers.data(), -1};
  parameter settings{};
  settings.solver_type = penalty == "l1" ? L1R_LR : L2R_LR;
  settings.eps = 1e-6;
  settings.C = c;
  set_print_string_function([](const char*) {});
  model* fitted = train(&data, &settings);
  std::vector<double> weights(fitted->w, fitted->w + columns);
  free_and_destroy_model(&fitted);
  return weights;
}

double Problem::objective(const std::vector<double>& weights) const {
  double total = 0;
  for (const double weight : weights) {
    total += penalty == "l1" ? std::abs(weight) : weight * weight / 2;
  }
  for (std::size_t i = 0; i < features.count(); ++i) {
    if (signs[i] == 0) continue;
    const double error = -signs[i] * margin(features[i], weights);
    total += c * (std::max(error, 0.0) + std::log1p(std::exp(-std::abs(error))));
  }
  return total;
}

double margin(std::span<const float> features, const std::vector<double>& weights) {
  double sum = weights.back();
  for (std::size_t j = 0; j < features.size(); ++j) sum += features[j] * weights[j];
  return sum;
}

host::Matrix gaussian(std::size_t rows, std::size_t columns, std::uint64_t seed) {
  kit::Random random(seed);
  host::Matrix matrix(rows, columns);
  for (float& value : matrix.values()) value = float(random.normal());
  return matrix;
}

}  // namespace nebench::test
