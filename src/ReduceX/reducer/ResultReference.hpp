#pragma once

#include <ReduceX/kokkos/Compatibility.hpp>
#include <ReduceX/reducer/Output.hpp>

namespace ReduceX::Impl {

/// `team_reduce` passes a Superaccumulator, which cannot hold a ProductAccumulator's value. So it
/// gets a stand-in, which holds that one's address under a mark that no sum has. It rounds to NaN.
struct StandIn {
  template <class T>
  REDUCEX_IMPL_FUNCTION static void make(Superaccumulator<T>& zero, const void* products) {
    auto& words = Sums::of(zero, 0).widened();
    words.add_special(special_kinds);
    words.add(Piece{false, reinterpret_cast<std::uintptr_t>(products), 0});
  }

  /// Null if `sum` is no stand-in.
  template <class T>
  REDUCEX_IMPL_FUNCTION static ProductAccumulator<T>* products_of(const Superaccumulator<T>& sum) {
    const auto& first = Sums::of(sum, 0).store().words;
    if (!Sums::of(sum, 0).is_wide() || first.specials() >> special_kinds == 0) return nullptr;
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
  REDUCEX_IMPL_FORCEINLINE ResultReference(void* data, Form form) : m_output{data, form} {}

  // Not defaulted: for AMD, Clang would return all the copy's words one by one, and crash on many.
  REDUCEX_IMPL_FORCEINLINE ~ResultReference() {}  // NOLINT(*-use-equals-default)
  ResultReference(const ResultReference&) = default;

  REDUCEX_IMPL_FUNCTION ResultReference& operator=(const Superaccumulator<T>& sum) {
    // Whoever joined a team's stand-ins has stored their sum. Added up, they would hold no address.
    if (m_output.form == Form::products && StandIn::products_of(sum) == m_output.sums) return *this;
    m_output.require<FixedOf<T>>();
    m_output.claim<component_count<T>>();
    for (int c = 0; c < component_count<T>; ++c) m_output.store(c, Sums::of(sum, c));
    return *this;
  }

  /// A copy of the result as it stands, which lives as long as this object.
  REDUCEX_IMPL_FUNCTION operator Superaccumulator<T>&() {  // NOLINT(*-explicit-*)
    for (int c = 0; c < component_count<T>; ++c) Sums::of(m_copy, c).clear();
    require_team_buffer(sizeof m_copy);
    if (m_output.is_rounded()) return m_copy += *static_cast<const T*>(m_output.numbers);
    if (m_output.form == Form::sum)
      m_copy += *static_cast<const Superaccumulator<T>*>(m_output.sums);
    if (m_output.form == Form::products) StandIn::make(m_copy, m_output.sums);
    return m_copy;
  }

 private:
  Output<Kokkos::AnonymousSpace> m_output;
  Superaccumulator<T> m_copy;
};

}  // namespace ReduceX::Impl
