#include "evaluate/tableau.hpp"

#include <hwy/highway.h>

namespace nebench::host {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, 8> tag;
constexpr std::size_t lanes = hn::MaxLanes(tag);

}  // namespace

Tableau::Tableau(const Matrix& matrix)
    : size_(matrix.count),
      values_(row_start(size_)),
      scratch_(row_length(size_)),
      floors_(size_),
      swept_(size_) {
  constexpr double damping = 4e-6;  // The matrix was summed in single precision.
  for (std::size_t i = 0; i < size_; ++i) {
    std::copy_n(matrix[i].begin(), i + 1, row(i));
    floors_[i] = damping * row(i)[i] + 1e-30;
    row(i)[i] += floors_[i];
  }
}

Tableau::Vector Tableau::swept(const Vector& vector) const {
  kit::AlignedVector<double> inside(scratch_.size());
  kit::AlignedVector<double> product(scratch_.size());
  for (std::size_t j = 0; j < size_; ++j) inside[j] = is_swept(j) ? vector[j] : 0;

  // Each entry below the diagonal also stands for its mirror image.
  Vector result(size_);
  for (std::size_t i = 0; i < size_; ++i) {
    const double* entries = row(i);
    const auto factor = hn::Set(tag, inside[i]);
    auto sum = hn::Zero(tag);
    const auto visit = [&](std::size_t j, auto entry) {
      sum = hn::MulAdd(entry, hn::Load(tag, &inside[j]), sum);
      hn::Store(hn::MulAdd(entry, factor, hn::Load(tag, &product[j])), tag, &product[j]);
    };
    const std::size_t last = i / lanes * lanes;
    for (std::size_t j = 0; j < last; j += lanes) visit(j, hn::Load(tag, entries + j));
    visit(last, hn::IfThenElseZero(hn::FirstN(tag, i - last), hn::Load(tag, entries + last)));
    result[i] = hn::GetLane(hn::SumOfLanes(tag, sum)) + entries[i] * inside[i];
  }
  for (std::size_t j = 0; j < size_; ++j) {
    result[j] = (is_swept(j) ? 0 : vector[j]) - result[j] - product[j];
  }
  return result;
}

void Tableau::toggle(std::size_t k, Vector* column) {
  const double inverse = 1 / (is_swept(k) ? row(k)[k] : pivot(k));
  const double factor = is_swept(k) ? -inverse : inverse;
  std::copy_n(row(k), k, scratch_.begin());
  for (std::size_t i = k; i < size_; ++i) scratch_[i] = row(i)[k];
  if (column != nullptr) {
    const double entry = (*column)[k];
    for (std::size_t j = 0; j < size_; ++j) (*column)[j] -= entry * inverse * scratch_[j];
    (*column)[k] = entry * factor;
  }
  update(-inverse);
  for (std::size_t j = 0; j < k; ++j) row(k)[j] = scratch_[j] * factor;
  for (std::size_t i = k + 1; i < size_; ++i) row(i)[k] = scratch_[i] * factor;
  row(k)[k] = -inverse;
  swept_[k] ^= 1;
}

void Tableau::sweep_support(const Vector& weights) {
  for (std::size_t j = 0; j < size_; ++j) {
    if (is_swept(j) != (weights[j] != 0)) toggle(j);
  }
}

void Tableau::add_outer_product(const Vector& vector, double factor) {
  const Vector image = swept(vector);
  double growth = 1;  // Of the determinant of H_AA.
  for (std::size_t j = 0; j < size_; ++j) growth += is_swept(j) ? factor * vector[j] * image[j] : 0;
  if (growth < 1e-6) return;
  std::ranges::copy(image, scratch_.begin());
  update(factor / growth);
}

void Tableau::update(double factor) {
  const double* vector = scratch_.data();
  double* entries = values_.data();
  for (std::size_t i = 0, size = size_; i < size; entries += row_length(i++)) {
    const auto multiple = hn::Set(tag, factor * vector[i]);
    for (std::size_t j = 0; j < row_length(i); j += lanes) {
      hn::Store(hn::MulAdd(multiple, hn::Load(tag, vector + j), hn::Load(tag, entries + j)), tag,
                entries + j);
    }
  }
}

}  // namespace nebench::host
