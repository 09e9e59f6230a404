#include <ReduceX/Errors.hpp>
#include <ReduceX/algorithm/segmented/Offsets.hpp>

namespace ReduceX::Impl::Segmented {

namespace {

std::string offset_is(const OffsetRules& rules, std::uint64_t place, std::uint64_t value) {
  const std::string text = value <= rules.largest
                               ? std::to_string(value)
                               : "-" + std::to_string(2 * (rules.largest + 1) - value);
  return "offsets(" + std::to_string(place) + ") is " + text;
}

void check_sign(const OffsetRules& rules, std::uint64_t place, std::uint64_t value) {
  if (value > rules.largest)
    refuse(segmented_name, "an offset is negative: ", offset_is(rules, place, value));
}

[[noreturn]] void refuse_decrease(const std::string& earlier, const std::string& later) {
  refuse(segmented_name, "the offsets decrease: ", earlier, ", and ", later);
}

}  // namespace

void refuse_offsets(const Segments& segments, const OffsetRules& rules, const Misfit& misfit) {
  const auto [s, from, to] = misfit;
  check_sign(rules, s, from);
  check_sign(rules, s + 1, to);
  if (from > to) refuse_decrease(offset_is(rules, s, from), offset_is(rules, s + 1, to));
  if (!rules.has_terms)
    refuse_decrease(offset_is(rules, s + 1, to), offset_is(rules, segments.count, segments.end));
  refuse(segmented_name, "the offsets pass the end: ", offset_is(rules, s + 1, to),
         ", and there are ", segments.end, " terms");
}

void set_ends(Segments& segments, const OffsetRules& rules, const Ends& ends) {
  check_sign(rules, 0, ends.first);
  check_sign(rules, segments.count, ends.last);
  if (ends.first > ends.last)
    refuse_decrease(offset_is(rules, 0, ends.first), offset_is(rules, segments.count, ends.last));
  constexpr std::uint64_t most_terms = std::uint64_t{1} << 40;
  if (ends.last - ends.first > most_terms)
    refuse(segmented_name, offset_is(rules, segments.count, ends.last),
           "; allowed are up to 2^40 terms");
  segments.first = ends.first;
  segments.end = ends.last;
}

}  // namespace ReduceX::Impl::Segmented
