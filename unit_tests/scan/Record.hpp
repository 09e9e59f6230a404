#pragma once

#include "ScanInputs.hpp"
#include "support/Spaces.hpp"

namespace Testing {

/// A scan's functor that works in place, so a call after the final one would get another term.
/// It counts the final calls too.
template <class Space, class T>
struct Record {
  using execution_space = Space;
  Array<Space, T> values;
  Array<Space, int> finals;

  explicit Record(const std::vector<T>& terms)
      : values(to_view<Space>(terms)), finals("finals", terms.size()) {}

  KOKKOS_FUNCTION void operator()(int i, T& sum, bool final) const {
    const T term = values(i);
    if (final) values(i) = sum, ++finals(i);
    sum = final ? T{7} : term;  // What a final call leaves does not count.
  }

  testing::AssertionResult saw(const std::vector<T>& prefixes) const {
    if (to_vector(finals) != std::vector<int>(prefixes.size(), 1))
      return testing::AssertionFailure() << "an index has not had exactly one final call";
    return same_bits(to_vector(values), prefixes);
  }
};

}  // namespace Testing
