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
/// `(ThreadSum* sums, count)`, which replaces sums on the host by their sums over all ranks.
struct Alone {};

/// Where the finished sums of one result go, in `MemorySpace`, and in what form.
template <class MemorySpace, class Ranks = Alone>
struct Output {
  using Space = MemorySpace;
  static constexpr bool merges = !std::is_same_v<Ranks, Alone>;

  // One is null. Were they one pointer, GCC would warn of an accumulator stored into a number.
  void *numbers, *sums;
  Form form;
  Ranks ranks;
  REDUCEX_IMPL_FORCEINLINE Output(void* data = nullptr, Form as = Form::rounded,
                                  Ranks over = {})  // NOLINT(*-explicit-*)
      : numbers(as <= Form::root ? data : nullptr),
        sums(as <= Form::root ? nullptr : data),
        form(as),
        ranks(over) {}

  REDUCEX_IMPL_FORCEINLINE bool is_rounded() const { return sums == nullptr; }
  REDUCEX_IMPL_FORCEINLINE void* data() const { return is_rounded() ? numbers : sums; }

  template <class Fixed>
  REDUCEX_IMPL_FORCEINLINE bool takes() const {
    return is_rounded() || form == unrounded_form<Fixed>;
  }

  /// The check of `takes` for code that cannot throw.
  template <class Fixed>
  REDUCEX_IMPL_FORCEINLINE void require() const {
    if (!takes<Fixed>()) Kokkos::abort("ReduceX::ExactSum: " REDUCEX_IMPL_OTHER_ACCUMULATOR);
  }

  /// Comes before a loop that stores `Count` sums. nvcc 13.0 can give a local result that is first
  /// written in such a loop the same stack slot as the loop's temporaries.
  template <int Count>
  REDUCEX_IMPL_FORCEINLINE void claim() const {
#ifdef __CUDA_ARCH__
    if constexpr (Count > 1) asm volatile("" : : "l"(data()));
#endif
  }

  /// The place of sum number `c`, if it is rounded, and if it is not.
  template <class Fixed>
  REDUCEX_IMPL_FORCEINLINE auto& number(std::int64_t c) const {
    return static_cast<typename Fixed::Scalar*>(numbers)[c];
  }
  template <class Fixed>
  REDUCEX_IMPL_FORCEINLINE ThreadSum<Fixed>& sum(std::int64_t c) const {
    return static_cast<ThreadSum<Fixed>*>(sums)[c];
  }

  /// Takes a FixedPoint, DigitTotals or a ThreadSum.
  template <class Sum>
  REDUCEX_IMPL_FORCEINLINE void store(std::int64_t c, const Sum& sum) const {
    using Fixed = typename Sum::Fixed;
    static_assert(!merges, "An engine gets the Output of `with_local`.");
    if (is_rounded()) {
      number<Fixed>(c) = round(sum);
    } else {
      this->sum<Fixed>(c).assign(sum);
    }
  }

  /// Calls `run(output)`, which has an engine store this process's `count` sums in `output`. If
  /// there are other ranks, those sums are then merged with theirs, and stored here on return.
  template <class Fixed, class Instance, class Run>
  void with_local(const Instance& space, [[maybe_unused]] std::size_t count, const Run& run) const {
    if constexpr (!merges) {
      run(*this);
    } else {
      std::vector<ThreadSum<Fixed>> own(count);
      run(Output<Kokkos::HostSpace>{own.data(), unrounded_form<Fixed>});
      ranks(own.data(), count);
      if (!is_rounded()) return copy(space, own);
      std::vector<typename Fixed::Scalar> rounded(count);
      for (std::size_t c = 0; c < count; ++c) rounded[c] = round(own[c].words());
      copy(space, rounded);
    }
  }

  /// What is stored of a sum, if that `is_rounded`.
  template <class Sum>
  REDUCEX_IMPL_FORCEINLINE auto round(const Sum& sum) const {
    if constexpr (Sum::Fixed::of_products) {
      if (form == Form::root) return round_sqrt(sum.words());
    }
    return sum.round();
  }

  /// Stores finished results from the host, and waits.
  template <class Instance, class Item>
  void copy(const Instance& space, const std::vector<Item>& items) const {
    Item* const to = static_cast<Item*>(data());
    if constexpr (std::is_same_v<Space, Kokkos::HostSpace>) {
      std::copy(items.begin(), items.end(), to);
    } else {
      Kokkos::deep_copy(space, Kokkos::View<Item*, Space>(to, items.size()),
                        Kokkos::View<const Item*, Kokkos::HostSpace>(items.data(), items.size()));
      space.fence();
    }
  }
};

}  // namespace ReduceX::Impl
