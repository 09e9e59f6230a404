#include <ReduceX/tuning/Occupancy.hpp>
#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

namespace ReduceX {

using Form = Impl::OccupancyRule::Form;

namespace {
constexpr std::int64_t max_blocks = (std::int64_t{1} << 31) - 1;
constexpr std::int64_t max_offset = 1 << 20;

void check_blocks(std::int64_t count, const char* what) {
  if (count < 1 || count > max_blocks) {
    throw std::invalid_argument(std::string("ReduceX::Occupancy::") + what + std::to_string(count) +
                                " blocks; allowed are 1 to " + std::to_string(max_blocks));
  }
}
}  // namespace

Occupancy Occupancy::fraction(int numerator, int denominator) {
  if (numerator < 1 || denominator < numerator) {
    throw std::invalid_argument("ReduceX::Occupancy::fraction: got " + std::to_string(numerator) +
                                "/" + std::to_string(denominator) +
                                "; allowed are two positive numbers with a quotient in (0, 1]");
  }
  return Occupancy({Form::fraction, numerator, denominator});
}

Occupancy Occupancy::fraction(double share) {
  if (!(share > 0 && share <= 1)) {
    throw std::invalid_argument("ReduceX::Occupancy::fraction: got " + std::to_string(share) +
                                "; allowed is a number in (0, 1]");
  }
  for (int denominator = 1;; ++denominator) {
    const double numerator = std::max(1.0, std::round(share * denominator));
    if (std::abs(numerator - share * denominator) <= 1e-6 * denominator)
      return fraction(static_cast<int>(numerator), denominator);
  }
}

Occupancy Occupancy::blocks(std::int64_t count) {
  check_blocks(count, "blocks: got ");
  return Occupancy({Form::blocks, count});
}

Occupancy Occupancy::custom(std::function<std::int64_t(int, int, int, std::int64_t)> grid) {
  if (!grid) throw std::invalid_argument("ReduceX::Occupancy::custom: the function is empty");
  return Occupancy({Form::custom, 1, 1, 0,
                    std::make_shared<const Impl::OccupancyRule::Function>(std::move(grid))});
}

Occupancy Occupancy::offset(int blocks) const {
  const std::int64_t total = std::int64_t{m_rule.offset} + blocks;
  if (total < -max_offset || total > max_offset) {
    throw std::invalid_argument("ReduceX::Occupancy::offset: got " + std::to_string(total) +
                                "; allowed are up to " + std::to_string(max_offset) +
                                " blocks either way");
  }
  Occupancy result = *this;
  result.m_rule.offset = static_cast<int>(total);
  return result;
}

std::int64_t Impl::OccupancyRule::grid(const GridInputs& inputs) const {
  const std::int64_t fit = inputs.blocks_per_multiprocessor;
  if (form == Form::blocks || form == Form::custom) {
    const std::int64_t count =
        form == Form::blocks
            ? numerator
            : (*function)(inputs.multiprocessors, inputs.blocks_per_multiprocessor,
                          inputs.block_size, static_cast<std::int64_t>(inputs.length));
    check_blocks(count, "custom: the function returned ");
    return std::max<std::int64_t>(1, count + std::int64_t{offset} * inputs.multiprocessors);
  }

  std::int64_t each = fit * numerator / denominator;
  if (form == Form::avoid_max && fit * inputs.block_size >= inputs.threads_per_multiprocessor) {
    each = fit - 1;
  }
  each = std::max<std::int64_t>(1, each + offset);
  const auto block_size = static_cast<std::uint64_t>(inputs.block_size);
  const auto needed = static_cast<std::int64_t>((inputs.length + block_size - 1) / block_size);
  return std::clamp<std::int64_t>(needed, 1, each * inputs.multiprocessors);
}

}  // namespace ReduceX
