#include <nebench/kit/tape.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include <nebench/kit/large_vector.hpp>

namespace nebench::kit {

namespace {

/// A buffer that has to grow takes some slack, since sampled batches differ a little in size.
void make_room(AlignedVector<float>& buffer, std::size_t size, int threads) {
  if (buffer.size() >= size) return;
  const std::size_t slack = buffer.empty() ? 0 : size / 8;
  buffer = AlignedVector<float>();
  resize_large(buffer, size + slack, threads);
}

}  // namespace

Sink Tensor::sink() const {
  if (slot_->gradient.size() < size()) slot_->gradient = tape().borrow(size(), slot_->value.size());
  const View view{slot_->gradient.data(), count(), width(), width()};
  if (slot_->deferred) std::exchange(slot_->deferred, nullptr)(0, view);
  return {view, std::exchange(slot_->has_gradient, true)};
}

bool Tensor::defer_gradient(RowWriter rows) const {
  if (!slot_->is_parameter || slot_->has_gradient) return false;
  slot_->deferred = std::move(rows);
  slot_->has_gradient = true;
  return true;
}

View Tensor::gradient() const {
  const Sink so_far = sink();
  if (!so_far.add) set_zero(so_far.view);
  return so_far.view;
}

void Tensor::absorb(Tensor share, float factor) const {
  if (factor != 1 || slot_->has_gradient) return add_scaled(share.value(), factor, gradient());
  sink();
  slot_->gradient.swap(share.slot_->value);
}

void Tensor::pass_gradient_to(Tensor operand) const {
  if (operand.slot_->has_gradient) return add_scaled(gradient(), 1, operand.gradient());
  operand.slot_->gradient.swap(slot_->gradient);
  operand.slot_->has_gradient = std::exchange(slot_->has_gradient, false);
}

Tensor Tensor::on_backward(std::function<void(ConstView)> backward) const {
  slot_->backward = std::move(backward);
  return *this;
}

Tensor Tape::constant(std::size_t count, std::size_t width, float initial) {
  parameters_.push_back({.tape = this, .count = count, .width = width, .is_parameter = true});
  resize_large(parameters_.back().value, count * width, threads_, initial);
  return Tensor(parameters_.back());
}

Tensor Tape::uniform(std::size_t count, std::size_t width, double bound) {
  const Tensor parameter = constant(count, width);
  for (float& value : parameter.slot_->value) value = float(random_.uniform(-bound, bound));
  return parameter;
}

Tensor Tape::glorot(std::size_t count, std::size_t width) {
  return uniform(count, width, std::sqrt(6.0 / double(count + width)));
}

std::vector<Tensor> Tape::parameters() {
  std::vector<Tensor> all;
  all.reserve(parameters_.size());
  for (Tensor::Slot& slot : parameters_) all.push_back(Tensor(slot));
  return all;
}

Tensor Tape::record(std::size_t count, std::size_t width) {
  if (used_ == recorded_.size()) recorded_.push_back({.tape = this});
  Tensor::Slot& slot = recorded_[used_++];
  slot.count = count;
  slot.width = width;
  make_room(slot.value, count * width, threads_);
  return Tensor(slot);
}

Tensor Tape::record_scalar(double value) {
  const Tensor out = record(1, 1);
  *out.value().data = float(value);
  return out;
}

AlignedVector<float> Tape::borrow(std::size_t size, std::size_t size_if_new) {
  // The latest is the likeliest to be in the cache.
  for (auto spare = spare_.end(); spare != spare_.begin();) {
    --spare;
    if (spare->size() < size || spare->size() > size_if_new + size / 2) continue;
    AlignedVector<float> buffer = std::move(*spare);
    spare_.erase(spare);
    return buffer;
  }
  AlignedVector<float> buffer;
  resize_large(buffer, size_if_new, threads_);
  return buffer;
}

void Tape::backward(Tensor loss) {
  *loss.gradient().data = 1;
  for (std::size_t index = used_; index-- > 0;) {
    Tensor::Slot& slot = recorded_[index];
    if (slot.has_gradient && slot.backward) slot.backward(Tensor(slot).gradient());
    if (!slot.gradient.empty()) spare_.push_back(std::exchange(slot.gradient, {}));
    monitor_.check();
  }
}

void Tape::clear() {
  for (Tensor::Slot& slot : parameters_) {
    slot.has_gradient = false;
    slot.deferred = nullptr;
  }
  for (Tensor::Slot& slot : recorded_) {
    slot.has_gradient = false;
    slot.backward = nullptr;
  }
  used_ = 0;
}

}  // namespace nebench::kit
