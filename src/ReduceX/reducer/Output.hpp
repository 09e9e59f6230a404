#pragma once

#include <Kokkos_Core.hpp>
#include <ReduceX/reducer/ProductAccumulator.hpp>
#include <vector>

#define REDUCEX_IMPL_OTHER_ACCUMULATOR                                                        \
  "an unrounded result must be a ProductAccumulator if the functor takes one, and otherwise " \
  "a Superaccumulator"

namespace ReduceX::Impl {

/// What is stored of a finished sum: a number, its square root, or all of it in either accumulator.
enum class Form : std::uint8_t { rounded, root, sum, products };

template <class Fixed>
inline constexpr Form unrounded_form = Fixed::of_products ? Form::products : Form::sum;

/// The ranks of a sum that is this process's only. Any others are a function of
/// `(FixedPoint* sums, count)`, which replaces sums on the host by their sums over all ranks.
struct Alone {};

/// Where the finished sums of one result go, and in what form. Sum number c is stored as element
/// `c / group * stride + c % group` of `data`, which is in `MemorySpace`.
template <class MemorySpace, class Ranks = Alone>
struct Output {
  using Space = MemorySpace;
  static constexpr bool merges = !std::is_same_v<Ranks, Alone>;

  void* data = nullptr;
  Form form = Form::rounded;
  Ranks ranks = {};
  int group = 1;
  std::int64_t stride = 1;

  REDUCEX_IMPL_FORCEINLINE bool is_rounded() const { return form <= Form::root; }

  template <class Fixed>
  REDUCEX_IMPL_FORCEINLINE bool takes() const {
    return is_rounded() || form == unrounded_form<Fixed>;
  }

  /// The check of `takes` for code that cannot throw.
  template <class Fixed>
  REDUCEX_IMPL_FORCEINLINE void require() const {
    if (!takes<Fixed>()) Kokkos::abort("ReduceX::ExactSum: " REDUCEX_IMPL_OTHER_ACCUMULATOR);
  }

  template <class Fixed>
  REDUCEX_IMPL_FORCEINLINE FixedPoint<Fixed>& sum(std::int64_t c) const {
    return static_cast<FixedPoint<Fixed>*>(data)[c];
  }

  template <class Fixed>
  REDUCEX_IMPL_FORCEINLINE void store(std::int64_t c, const FixedPoint<Fixed>& sum) const {
    static_assert(!merges, "An engine gets the Output of `with_local`.");
    if (is_rounded()) {
      static_cast<typename Fixed::Scalar*>(data)[offset(c)] = round(sum);
    } else {
      this->sum<Fixed>(c).assign(sum);
    }
  }

  /// Calls `run(output)`, which has an engine store this process's `count` sums in `output`. If
  /// there are other ranks, those sums are then merged with theirs, and stored here on return.
  template <class Fixed, class Instance, class Run>
  void with_local([[maybe_unused]] const Instance& space, [[maybe_unused]] std::size_t count,
                  const Run& run) const {
    if constexpr (!merges) {
      run(*this);
    } else {
      std::vector<FixedPoint<Fixed>> sums(count);
      run(Output<Kokkos::HostSpace>{sums.data(), unrounded_form<Fixed>});
      ranks(sums.data(), count);
      if (!is_rounded()) return copy(space, sums);
      std::vector<typename Fixed::Scalar> rounded(count);
      for (std::size_t c = 0; c < count; ++c) rounded[c] = round(sums[c]);
      copy(space, rounded);
    }
  }

  /// The same for the sums from number `first`, which begins a group.
  template <class Fixed>
  Output from(std::int64_t first) const {
    const std::int64_t bytes =
        is_rounded() ? sizeof(typename Fixed::Scalar) : sizeof(FixedPoint<Fixed>);
    return {static_cast<char*>(data) + offset(first) * bytes, form, ranks, group, stride};
  }

 private:
  REDUCEX_IMPL_FORCEINLINE std::int64_t offset(std::int64_t c) const {
    return stride == group ? c : c / group * stride + c % group;
  }

  template <class Fixed>
  REDUCEX_IMPL_FORCEINLINE auto round(const FixedPoint<Fixed>& sum) const {
    if constexpr (Fixed::of_products) {
      if (form == Form::root) return round_sqrt(sum);
    }
    return round_sum(sum);
  }

  template <class Instance, class Item>
  void copy([[maybe_unused]] const Instance& space, const std::vector<Item>& items) const {
    const std::size_t run = stride == group ? items.size() : static_cast<std::size_t>(group);
    for (std::size_t c = 0; c < items.size(); c += run) {
      Item* const to = static_cast<Item*>(data) + offset(static_cast<std::int64_t>(c));
      if constexpr (std::is_same_v<Space, Kokkos::HostSpace>) {
        std::copy_n(&items[c], run, to);
      } else {
        Kokkos::deep_copy(space, Kokkos::View<Item*, Space>(to, run),
                          Kokkos::View<const Item*, Kokkos::HostSpace>(&items[c], run));
        space.fence();
      }
    }
  }
};

}  // namespace ReduceX::Impl
