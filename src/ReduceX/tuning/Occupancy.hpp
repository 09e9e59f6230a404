#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace ReduceX {

namespace Impl {

inline constexpr std::int64_t max_reduction_blocks = 1 << 20;

/// What a grid's size is worked out from.
struct GridInputs {
  int multiprocessors;
  int blocks_per_multiprocessor;  ///< As many as fit, by the vendor's occupancy calculator.
  int threads_per_multiprocessor;
  int block_size;
  std::uint64_t length;
};

struct OccupancyRule {
  enum class Form { automatic, fraction, avoid_max, blocks, custom };
  using Function = std::function<std::int64_t(int, int, int, std::int64_t)>;

  Form form = Form::automatic;
  std::int64_t numerator = 1;  ///< For `blocks`, their number.
  std::int64_t denominator = 1;
  int offset = 0;
  std::shared_ptr<const Function> function = nullptr;

  bool is_fixed() const { return form == Form::blocks || form == Form::custom; }
  /// The number of blocks. `automatic` is the caller's to replace first; here it means `max`.
  std::int64_t grid(const GridInputs& inputs) const;
};

}  // namespace Impl

/// A hint: how many blocks a GPU kernel runs with. Below, B is the number of the kernel's blocks
/// that fit on one multiprocessor. Except with `blocks` and `custom`, a short range gets fewer.
class Occupancy {
 public:
  /// What the space's traits choose.
  static Occupancy automatic() { return Occupancy({}); }
  /// B blocks per multiprocessor.
  static Occupancy max() { return fraction(1, 1); }
  /// floor(B * numerator / denominator), at least 1. The fraction is above 0 and at most 1.
  static Occupancy fraction(int numerator, int denominator);
  /// The same for the simplest fraction within 10^-6 of `share`, so that 1.0 / 3 is a third.
  static Occupancy fraction(double share);
  /// B - 1 where B blocks would fill every thread slot, else B.
  static Occupancy avoid_max() { return Occupancy({Impl::OccupancyRule::Form::avoid_max}); }
  /// Exactly `count` blocks in all.
  static Occupancy blocks(std::int64_t count);
  /// `grid(multiprocessors, B, block_size, length)` returns the number of blocks in all.
  static Occupancy custom(std::function<std::int64_t(int, int, int, std::int64_t)> grid);

  /// This, with `blocks` more for each multiprocessor; fewer if negative.
  [[nodiscard]] Occupancy offset(int blocks) const;

  const Impl::OccupancyRule& impl_rule() const { return m_rule; }

 private:
  explicit Occupancy(Impl::OccupancyRule rule) : m_rule(std::move(rule)) {}

  Impl::OccupancyRule m_rule;
};

namespace Impl {

/// Reads "automatic", "max", "avoid_max", a fraction such as "1/2", or a number of blocks.
/// Throws std::invalid_argument.
Occupancy parse_occupancy(const std::string& text);

/// The reverse, without the offset. Not for `custom`.
std::string occupancy_text(const OccupancyRule& rule);

}  // namespace Impl
}  // namespace ReduceX
