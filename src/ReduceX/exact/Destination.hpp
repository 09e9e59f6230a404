#pragma once

#include <Kokkos_Core.hpp>
#include <ReduceX/exact/ProductAccumulator.hpp>
#include <ReduceX/kokkos/Compatibility.hpp>

#define REDUCEX_IMPL_OTHER_ACCUMULATOR                                                        \
  "an unrounded result must be a ProductAccumulator if the functor takes one, and otherwise " \
  "a Superaccumulator"

namespace ReduceX::Impl {

/// Where an exact sum goes: rounded into a T, or whole into an accumulator.
template <class T>
struct Destination {
  T* rounded = nullptr;
  void* unrounded = nullptr;
  bool of_products = false;  ///< Which accumulator `unrounded` is.

  template <class Span>
  REDUCEX_IMPL_FORCEINLINE bool takes() const {
    return unrounded == nullptr || of_products == Span::of_products;
  }

  /// The check of `takes` for code that cannot throw.
  template <class Span>
  REDUCEX_IMPL_FORCEINLINE void require() const {
    if (!takes<Span>()) Kokkos::abort("ReduceX::ExactSum: " REDUCEX_IMPL_OTHER_ACCUMULATOR);
  }

  /// Stores the sum that `assign(lane)` assigns.
  template <class Span, class Assign>
  REDUCEX_IMPL_FORCEINLINE void store_with(int component, const Assign& assign) const {
    if (unrounded == nullptr) {
      FixedPoint<Span> sum;
      assign(sum);
      Layout<T>::set(*rounded, component, round_sum(sum));
    } else {
      assign(Lanes::of(*static_cast<AccumulatorOf<T, Span>*>(unrounded), component));
    }
  }

  template <class Span>
  REDUCEX_IMPL_FUNCTION void store(int component, const FixedPoint<Span>& sum) const {
    store_with<Span>(component, [&](FixedPoint<Span>& lane) { lane.assign(sum); });
  }
};

/// `team_reduce` passes a Superaccumulator, which cannot hold a ProductAccumulator's value. So it
/// gets a stand-in, which holds that one's address under a mark that no sum has. It rounds to NaN.
struct StandIn {
  template <class T>
  REDUCEX_IMPL_FUNCTION static void make(Superaccumulator<T>& zero, const void* products) {
    Lanes::of(zero, 0).add_special(special_kinds);
    Lanes::of(zero, 0).add_scaled(false, reinterpret_cast<std::uintptr_t>(products), 0);
  }

  /// Null if `sum` is no stand-in.
  template <class T>
  REDUCEX_IMPL_FUNCTION static ProductAccumulator<T>* products_of(const Superaccumulator<T>& sum) {
    const auto& first = Lanes::of(sum, 0);
    if (first.specials() >> special_kinds == 0) return nullptr;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<ProductAccumulator<T>*>(
        static_cast<std::uintptr_t>(first.word(0)) +
        (static_cast<std::uintptr_t>(first.word(1)) << word_bits));
  }
};

/// What `ExactSum::reference()` returns. Kokkos's nested reductions assign their result to it,
/// and `team_reduce` reads each thread's share from it. It never converts to `T&`, through which
/// terms would be summed inexactly.
template <class T>
class ResultReference {
 public:
  REDUCEX_IMPL_FORCEINLINE explicit ResultReference(Destination<T> destination)
      : m_destination(destination) {}

  REDUCEX_IMPL_FUNCTION ResultReference& operator=(const Superaccumulator<T>& sum) {
    // Whoever joined a team's stand-ins has stored their sum. Added up, they would hold no address.
    if (m_destination.of_products && StandIn::products_of(sum) == m_destination.unrounded)
      return *this;
    m_destination.template require<SpanOf<T>>();
    for (int c = 0; c < Layout<T>::count; ++c) m_destination.store(c, Lanes::of(sum, c));
    return *this;
  }

  /// A copy of the result as it stands, which lives as long as this object.
  REDUCEX_IMPL_FUNCTION operator Superaccumulator<T>&() {  // NOLINT(*-explicit-*)
    for (int c = 0; c < Layout<T>::count; ++c) Lanes::of(m_copy, c).clear();
    require_team_buffer(sizeof m_copy);
    if (m_destination.unrounded == nullptr) {
      m_copy += *m_destination.rounded;
    } else if (m_destination.of_products) {
      StandIn::make(m_copy, m_destination.unrounded);
    } else {
      m_copy += *static_cast<const Superaccumulator<T>*>(m_destination.unrounded);
    }
    return m_copy;
  }

 private:
  Destination<T> m_destination;
  Superaccumulator<T> m_copy;
};

}  // namespace ReduceX::Impl
