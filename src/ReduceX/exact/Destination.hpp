#pragma once

#include <ReduceX/exact/Superaccumulator.hpp>

namespace ReduceX::Impl {

/// Where an exact sum goes: rounded into a T, or whole into an accumulator.
template <class T>
struct Destination {
  T* rounded = nullptr;
  Superaccumulator<T>* unrounded = nullptr;

  using Lane = FixedPoint<Span<typename Layout<T>::Scalar>>;

  /// Stores the sum that `assign(lane)` assigns.
  template <class Assign>
  REDUCEX_IMPL_FORCEINLINE void store_with(int component, const Assign& assign) const {
    if (unrounded == nullptr) {
      Lane sum;
      assign(sum);
      Layout<T>::set(*rounded, component, round_sum(sum));
    } else {
      assign(Lanes::of(*unrounded, component));
    }
  }

  REDUCEX_IMPL_FUNCTION void store(int component, const Lane& sum) const {
    store_with(component, [&](Lane& lane) { lane.assign(sum); });
  }

  REDUCEX_IMPL_FUNCTION void add_to(Superaccumulator<T>& sum) const {
    if (unrounded == nullptr) {
      sum += *rounded;
    } else {
      sum += *unrounded;
    }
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
    for (int c = 0; c < Layout<T>::count; ++c) m_destination.store(c, Lanes::of(sum, c));
    return *this;
  }

  /// A copy of the result as it stands, which lives as long as this object.
  REDUCEX_IMPL_FUNCTION operator Superaccumulator<T>&() {  // NOLINT(*-explicit-*)
    for (int c = 0; c < Layout<T>::count; ++c) Lanes::of(m_copy, c).clear();
    m_destination.add_to(m_copy);
    return m_copy;
  }

 private:
  Destination<T> m_destination;
  Superaccumulator<T> m_copy;
};

}  // namespace ReduceX::Impl
