#pragma once

#include <ReduceX/number/FixedFormat.hpp>

namespace ReduceX::Impl::Along {

/// A longer list is rounded faster by itself than in a lane of a vector.
inline constexpr unsigned longest_short_list = 48;

/// Lists of one length, as a problem of segmented/Segments.hpp, so that a vector rounds one a lane.
template <class Format>
struct Lists {
  using Fixed = Format;
  using T = typename Fixed::Scalar;

  struct Starts {
    std::uint64_t pitch;
    REDUCEX_IMPL_FORCEINLINE std::uint64_t operator[](std::uint64_t s) const { return s * pitch; }
  };

  const typename Fixed::Value* terms;
  Starts offsets;
  unsigned each_length;
  T* sums;

  /// Stores the first `count` sums. It reads what HostForm::round_list does.
  void round(std::size_t count) const;

  REDUCEX_IMPL_FORCEINLINE const Lists& segments() const { return *this; }
  REDUCEX_IMPL_FORCEINLINE std::uint64_t length(std::uint64_t /*s*/) const { return each_length; }
  REDUCEX_IMPL_FORCEINLINE void store(std::uint64_t s, T sum) const { sums[s] = sum; }

  template <class Use>
  auto in_lanes(const Use& use) const {
    return use([&](auto& each, const auto& gather) REDUCEX_IMPL_INLINED {
      if constexpr (Fixed::of_products) {
        each.template add_product<T>(gather([&](auto i) { return terms[i].a; }),
                                     gather([&](auto i) { return terms[i].b; }));
      } else {
        each.add(gather([&](auto i) { return terms[i]; }));
      }
    });
  }
};

}  // namespace ReduceX::Impl::Along
