#include "learn/tableau.hpp"

#include <utility>

#include <hwy/highway.h>

namespace nebench::host {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, 8> tag;
constexpr std::size_t lanes = hn::MaxLanes(tag);

/// to += factor * from
void add_multiple(std::span<const double> from, double factor, std::span<double> to) {
  for (std::size_t j = 0; j < from.size(); ++j) to[j] += factor * from[j];
}

}  // namespace

Tableau::Tableau(const Matrix& matrix)
    : size_(matrix.count()),
      values_(row_start(size_)),
      delayed_(most_delayed * row_length(size_)),
      diagonal_(size_),
      floors_(size_),
      swept_(size_) {
  constexpr double damping = 4e-6;  // The matrix was summed in single precision.
  for (std::size_t i = 0; i < size_; ++i) {
    std::copy_n(matrix[i].begin(), i + 1, row(i));
    floors_[i] = damping * row(i)[i] + 1e-30;
    diagonal_[i] = row(i)[i] += floors_[i];
  }
}

void Tableau::add_column(std::size_t k, double factor, std::span<double> out) const {
  add_multiple({row(k), k}, factor, out);
  const double* entry = row(k) + k;
  for (std::size_t i = k; i < size_; entry += row_length(i++)) out[i] += factor * *entry;
}

void Tableau::add_product(const double* vector, double* out) const {
  // Each entry below the diagonal also stands for its mirror image.
  for (std::size_t i = 0; i < size_; ++i) {
    const double* entries = row(i);
    const auto factor = hn::Set(tag, vector[i]);
    auto sum = hn::Zero(tag);
    const auto visit = [&](std::size_t j, auto entry) {
      sum = hn::MulAdd(entry, hn::Load(tag, vector + j), sum);
      hn::Store(hn::MulAdd(entry, factor, hn::Load(tag, out + j)), tag, out + j);
    };
    const std::size_t last = i / lanes * lanes;
    for (std::size_t j = 0; j < last; j += lanes) visit(j, hn::Load(tag, entries + j));
    const auto entry = hn::Load(tag, entries + last);
    visit(last, hn::IfThenElseZero(hn::FirstN(tag, i - last), entry));
    const auto own = hn::SumOfLanes(tag, sum) + hn::Set(tag, entries[i] * vector[i]);
    const auto lane = hn::AndNot(hn::FirstN(tag, i - last), hn::FirstN(tag, i - last + 1));
    hn::Store(hn::Load(tag, out + last) + hn::IfThenElseZero(lane, own), tag, out + last);
  }
}

Tableau::Vector Tableau::swept(const Vector& vector) const {
  kit::AlignedVector<double> inside(row_length(size_));
  kit::AlignedVector<double> product(row_length(size_));
  for (std::size_t j = 0; j < size_; ++j) inside[j] = is_swept(j) ? vector[j] : 0;
  if (std::size_t(std::ranges::count(swept_, 1)) * line > size_) {
    add_product(inside.data(), product.data());
  } else {
    for (std::size_t j = 0; j < size_; ++j) {
      if (is_swept(j)) add_column(j, inside[j], product);
    }
  }
  for (std::size_t index = 0; index < delayed_count_; ++index) {
    auto sum = hn::Zero(tag);
    for (std::size_t j = 0; j < size_; j += lanes) {
      sum = hn::MulAdd(hn::Load(tag, &delayed(index)[j]), hn::Load(tag, &inside[j]), sum);
    }
    add_multiple(delayed(index), factors_[index] * hn::GetLane(hn::SumOfLanes(tag, sum)), product);
  }
  Vector result(size_);
  for (std::size_t j = 0; j < size_; ++j) result[j] = (vector[j] - inside[j]) - product[j];
  return result;
}

void Tableau::toggle(std::size_t k, Vector* column) {
  const double inverse = 1 / (is_swept(k) ? diagonal_[k] : pivot(k));
  const double factor = is_swept(k) ? -inverse : inverse;
  Vector entries(size_);
  add_column(k, 1, entries);
  for (std::size_t index = 0; index < delayed_count_; ++index) {
    // Row and column k are about to be overwritten, so no delayed update may touch them.
    add_multiple(delayed(index), factors_[index] * std::exchange(delayed(index)[k], 0), entries);
  }
  entries[k] = 0;
  if (column != nullptr) {
    add_multiple(entries, -(*column)[k] * inverse, *column);
    (*column)[k] *= factor;
  }
  update(entries, -inverse);
  for (std::size_t j = 0; j < k; ++j) row(k)[j] = entries[j] * factor;
  double* entry = row(k) + k;
  for (std::size_t i = k; i < size_; entry += row_length(i++)) *entry = entries[i] * factor;
  diagonal_[k] = row(k)[k] = -inverse;
  swept_[k] ^= 1;
}

void Tableau::sweep_support(const Vector& weights) {
  for (std::size_t j = 0; j < size_; ++j) {
    if (is_swept(j) != (weights[j] != 0)) toggle(j);
  }
}

void Tableau::add_outer_product(const Vector& vector, double factor) {
  const Vector image = swept(vector);
  double growth = 1;  // The factor by which the determinant of H_AA changes.
  for (std::size_t j = 0; j < size_; ++j) growth += is_swept(j) ? factor * vector[j] * image[j] : 0;
  if (growth < 1e-6) return;
  update(image, factor / growth);
}

void Tableau::update(const Vector& vector, double factor) {
  for (std::size_t j = 0; j < size_; ++j) diagonal_[j] += factor * vector[j] * vector[j];
  std::ranges::copy(vector, delayed(delayed_count_).begin());
  factors_[delayed_count_] = factor;
  if (++delayed_count_ == most_delayed) apply_delayed();
}

void Tableau::apply_delayed() {
  const double* vectors = delayed_.data();
  const std::size_t stride = row_length(size_);
  double* entries = values_.data();
  for (std::size_t i = 0, size = size_; i < size; entries += row_length(i++)) {
    hn::Vec<decltype(tag)> multiples[most_delayed];
    for (std::size_t index = 0; index < most_delayed; ++index) {
      multiples[index] = hn::Set(tag, factors_[index] * vectors[index * stride + i]);
    }
    for (std::size_t j = 0; j < row_length(i); j += lanes) {
      auto sum = hn::Load(tag, entries + j);
      for (std::size_t index = 0; index < most_delayed; ++index) {
        sum = hn::MulAdd(multiples[index], hn::Load(tag, vectors + index * stride + j), sum);
      }
      hn::Store(sum, tag, entries + j);
    }
  }
  delayed_count_ = 0;
}

}  // namespace nebench::host
