#include <ReduceX/Errors.hpp>
#include <ReduceX/tuning/Occupancy.hpp>
#include <algorithm>
#include <cmath>
#include <sstream>

namespace ReduceX {

using Form = Impl::OccupancyRule::Form;

namespace {
constexpr std::int64_t max_blocks = (std::int64_t{1} << 31) - 1;
constexpr std::int64_t max_offset = 1 << 20;

void check_blocks(std::int64_t count, const char* function, const char* verb) {
  if (count < 1 || count > max_blocks)
    Impl::refuse(function, verb, count, " blocks; allowed are 1 to ", max_blocks);
}
}  // namespace

Occupancy Occupancy::fraction(int numerator, int denominator) {
  if (numerator < 1 || denominator < numerator) {
    Impl::refuse("ReduceX::Occupancy::fraction", "got ", numerator, "/", denominator,
                 "; allowed are two positive numbers with a quotient in (0, 1]");
  }
  return Occupancy({Form::fraction, numerator, denominator});
}

Occupancy Occupancy::fraction(double share) {
  if (!(share > 0 && share <= 1)) {
    Impl::refuse("ReduceX::Occupancy::fraction",
                 "got " + std::to_string(share) + "; allowed is a number in (0, 1]");
  }
  for (int denominator = 1;; ++denominator) {
    const double numerator = std::max(1.0, std::round(share * denominator));
    if (std::abs(numerator - share * denominator) <= 1e-6 * denominator)
      return fraction(static_cast<int>(numerator), denominator);
  }
}

Occupancy Occupancy::blocks(std::int64_t count) {
  check_blocks(count, "ReduceX::Occupancy::blocks", "got ");
  return Occupancy({Form::blocks, count});
}

Occupancy Occupancy::custom(std::function<std::int64_t(int, int, int, std::int64_t)> grid) {
  if (!grid) Impl::refuse("ReduceX::Occupancy::custom", "the function is empty");
  return Occupancy({Form::custom, 1, 1, 0,
                    std::make_shared<const Impl::OccupancyRule::Function>(std::move(grid))});
}

Occupancy Occupancy::offset(int blocks) const {
  const std::int64_t total = std::int64_t{m_rule.offset} + blocks;
  if (total < -max_offset || total > max_offset) {
    Impl::refuse("ReduceX::Occupancy::offset", "got ", total, "; allowed are up to ", max_offset,
                 " blocks either way");
  }
  Occupancy result = *this;
  result.m_rule.offset = static_cast<int>(total);
  return result;
}

std::int64_t Impl::OccupancyRule::grid(const GridInputs& inputs) const {
  const std::int64_t fit = inputs.blocks_per_multiprocessor;
  if (is_fixed()) {
    const std::int64_t count =
        form == Form::blocks
            ? numerator
            : (*function)(inputs.multiprocessors, inputs.blocks_per_multiprocessor,
                          inputs.block_size, static_cast<std::int64_t>(inputs.length));
    check_blocks(count, "ReduceX::Occupancy::custom", "the function returned ");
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

Occupancy Impl::parse_occupancy(const std::string& text) {
  if (text == "automatic") return Occupancy::automatic();
  if (text == "max") return Occupancy::max();
  if (text == "avoid_max") return Occupancy::avoid_max();
  std::istringstream fields(text);
  fields.imbue(std::locale::classic());
  int first = 0;
  int second = 0;
  char sign = 0;
  if (fields >> first) {
    if (!(fields >> sign) && first <= max_reduction_blocks) return Occupancy::blocks(first);
    if (sign == '/' && fields >> second && !(fields >> sign))
      return Occupancy::fraction(first, second);
  }
  throw std::invalid_argument("\"" + text +
                              "\" is no occupancy; allowed are automatic, max, avoid_max, a "
                              "fraction such as 1/2, or a number of blocks up to " +
                              std::to_string(max_reduction_blocks));
}

std::string Impl::occupancy_text(const OccupancyRule& rule) {
  if (rule.form == Form::automatic) return "automatic";
  if (rule.form == Form::avoid_max) return "avoid_max";
  if (rule.form == Form::blocks) return std::to_string(rule.numerator);
  if (rule.numerator == rule.denominator) return "max";
  return std::to_string(rule.numerator) + "/" + std::to_string(rule.denominator);
}

}  // namespace ReduceX
