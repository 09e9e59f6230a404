#include <ReduceX/tuning/HintText.hpp>
#include <sstream>
#include <stdexcept>

namespace ReduceX::Impl {

Occupancy parse_occupancy(const std::string& text) {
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

std::string occupancy_text(const OccupancyRule& rule) {
  using Form = OccupancyRule::Form;
  if (rule.form == Form::automatic) return "automatic";
  if (rule.form == Form::avoid_max) return "avoid_max";
  if (rule.form == Form::blocks) return std::to_string(rule.numerator);
  if (rule.numerator == rule.denominator) return "max";
  return std::to_string(rule.numerator) + "/" + std::to_string(rule.denominator);
}

}  // namespace ReduceX::Impl
