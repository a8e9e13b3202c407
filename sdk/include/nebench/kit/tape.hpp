// Reverse-mode differentiation. Each operation computes its matrix at once, and notes on a tape how
// to hand a gradient back to its operands. Results do not depend on the number of threads.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <vector>

#include <nebench/kit/matrix.hpp>
#include <nebench/kit/random.hpp>
#include <nebench/monitor.hpp>

namespace nebench::kit {

class Tape;

/// Where an operation puts its share of an operand's gradient.
struct Sink {
  View view;
  bool add;  ///< If not, this is the first share, and must overwrite all of `view`.
};

/// A handle to a matrix on a tape. Its rows are contiguous, and the first starts on a cache line.
class Tensor {
 public:
  Tensor() = default;

  Tape& tape() const { return *slot_->tape; }
  std::size_t count() const { return slot_->count; }
  std::size_t width() const { return slot_->width; }
  std::size_t size() const { return count() * width(); }
  View value() const { return {slot_->value.data(), count(), width(), width()}; }
  /// The only entry of a 1 x 1 matrix.
  float scalar() const { return slot_->value.front(); }

  /// The gradient so far, which is zero if nothing has contributed. An operation may add to it.
  View gradient() const;
  /// The same, for an operation that can do without the zeros.
  Sink sink() const;
  /// Adds `factor` times the value of `share` to the gradient, and leaves that value undefined.
  void absorb(Tensor share, float factor) const;

  /// Writes the rows of a gradient from `first` on. It may be called from several threads.
  using RowWriter = std::function<void(std::size_t first, View rows)>;
  /// Offers a parameter its first share as rows to be worked out when they are needed, so that an
  /// optimiser need not send them through memory. False if this tensor must have them now.
  bool defer_gradient(RowWriter rows) const;
  /// Empty unless that share is the whole gradient so far.
  const RowWriter& deferred_gradient() const { return slot_->deferred; }

  /// Adds this tensor's gradient to that of `operand`, and leaves its own undefined.
  void pass_gradient_to(Tensor operand) const;

  /// `backward(gradient)` will hand this tensor's gradient on to its operands. Returns *this.
  Tensor on_backward(std::function<void(ConstView gradient)> backward) const;

  friend bool operator==(Tensor, Tensor) = default;

 private:
  friend class Tape;

  struct Slot {
    Tape* tape = nullptr;
    std::size_t count = 0, width = 0;
    AlignedVector<float> value, gradient;
    bool is_parameter = false;
    bool has_gradient = false;
    RowWriter deferred;
    std::function<void(ConstView)> backward;
  };

  explicit Tensor(Slot& slot) : slot_(&slot) {}

  Slot* slot_ = nullptr;
};

/// Owns a model's parameters, which last, and the tensors of one step, whose memory is reused.
class Tape {
 public:
  explicit Tape(std::uint64_t seed, int threads = 1, Monitor monitor = {})
      : random_(seed), threads_(threads), monitor_(monitor) {}
  Tape(const Tape&) = delete;
  Tape& operator=(const Tape&) = delete;

  Random& random() { return random_; }
  int threads() const { return threads_; }
  const Monitor& monitor() const { return monitor_; }

  /// A new parameter with every entry `initial`.
  Tensor constant(std::size_t count, std::size_t width, float initial = 0);
  /// A new parameter, uniform between -bound and bound.
  Tensor uniform(std::size_t count, std::size_t width, double bound);
  /// A new parameter, as Glorot and Bengio (2010) draw it.
  Tensor glorot(std::size_t count, std::size_t width);
  std::vector<Tensor> parameters();

  /// A tensor of this step, whose entries the caller must write.
  Tensor record(std::size_t count, std::size_t width);
  Tensor record_scalar(double value);

  /// Gives every parameter its gradient of the 1 x 1 `loss`. At most once in a step.
  void backward(Tensor loss);
  /// Starts a new step: the last one's tensors and all gradients are gone.
  void clear();

 private:
  friend class Tensor;

  /// A gradient's memory serves another as soon as it has been handed back.
  AlignedVector<float> borrow(std::size_t size, std::size_t size_if_new);

  Random random_;
  int threads_;
  Monitor monitor_;
  std::deque<Tensor::Slot> parameters_, recorded_;
  std::size_t used_ = 0;
  std::vector<AlignedVector<float>> spare_;
};

}  // namespace nebench::kit
