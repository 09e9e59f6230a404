#pragma once

#include <ReduceX/engine/parts/Tuple.hpp>
#include <ReduceX/exact/ProductAccumulator.hpp>
#include <ReduceX/tuning/Request.hpp>

namespace ReduceX::Impl {

template <class Indices, class... Parts>
class ReductionOf;

/// All results of one call, each a part, as every engine sees them. A thread holds three things for
/// each part, any of which may be Nothing:
///   Value  an ordinary running value, which engines join in a fixed order;
///   Term   what one call of the functor leaves, for an exact part one scalar for each lane;
///   Kept   an accumulator that the functor is given. It is cleared before each call, and what
///          the call leaves behind its front is the engine's to take.
/// A part's `open` gives the functor's argument, and its `close` follows the call.
/// The functor stays outside, since it can be large, and copying a CUDA lambda allocates.
template <std::size_t... I, class... Parts>
class ReductionOf<std::index_sequence<I...>, Parts...> {
 public:
  using Values = Tuple<typename Parts::Value...>;
  using Terms = Tuple<typename Parts::Term...>;
  using Kept = Tuple<typename Parts::Kept...>;
  using Arguments = List<typename Parts::Argument...>;
  template <template <class> class Each>
  using ForEachPart = Tuple<Each<Parts>...>;
  /// Whether `Place::holds<MemorySpace>` is `Holds` for any result.
  template <class Place, bool Holds>
  static constexpr bool any_result =
      ((Place::template holds<typename Parts::Space> == Holds) || ...);

  static constexpr bool has_exact = (Parts::exact || ...);
  static constexpr bool has_values = (!Parts::exact || ...);
  static constexpr bool has_final = (Parts::has_final || ...);
  static constexpr bool has_atomics = (Parts::has_atomic && ...);
  static constexpr bool only_extremes = (Parts::is_extreme && ...);
  static constexpr bool order_matters = (Parts::order_matters || ...);
  static constexpr bool joins_anywhere = (Parts::joins_anywhere && ...);
  /// Bounds on the exact parts, which `rows()` meets unless a count is known only at run time.
  static constexpr std::size_t max_rows = (Parts::max_rows + ...);
  static constexpr std::size_t max_term_bytes = (Parts::max_term_bytes + ...);
  /// An ordinary array. Its Value is a pointer to storage that the engine provides.
  static constexpr bool is_array = (Parts::is_array || ...);
  static_assert(!is_array || sizeof...(Parts) == 1,
                "ReduceX::parallel_reduce: an ordinary array must be the only result");

  explicit ReductionOf(const Parts&... parts) : m_parts{{parts}...} {
    (place(Impl::get<I>(m_parts)), ...);
  }

  static constexpr Kind kind() {
    if constexpr (has_exact) {
      return Kind::exact;
    } else if constexpr (sizeof...(Parts) > 1) {
      return Kind::several;
    } else if constexpr ((Parts::breaks_ties && ...)) {
      return Kind::location;
    } else {
      return (Parts::is_number && ...) ? Kind::scalar : Kind::custom;
    }
  }

  Request request(std::string_view label, const SpaceDefaults& defaults, const Hints& hints,
                  int rank, std::uint64_t length) const {
    return {label,         defaults,      hints, kind(), rank, length, (Parts::element_bytes + ...),
            order_matters, joins_anywhere};
  }

  template <std::size_t Number>
  auto& part() {
    return Impl::get<Number>(m_parts);
  }

  template <std::size_t Number>
  const auto& part() const {
    return Impl::get<Number>(m_parts);
  }

  /// The exact lanes and rows of all parts together.
  REDUCEX_IMPL_FORCEINLINE unsigned lanes() const { return m_lanes; }
  REDUCEX_IMPL_FORCEINLINE unsigned rows() const { return m_rows; }

  REDUCEX_IMPL_FORCEINLINE std::size_t value_bytes() const {
    if constexpr (is_array) {
      return Impl::get<0>(m_parts).count * sizeof(*Impl::get<0>(m_parts).destination);
    } else {
      return has_values ? sizeof(Values) : 0;
    }
  }

  /// The Values that `value_bytes()` of aligned storage hold.
  REDUCEX_IMPL_FORCEINLINE static decltype(auto) values_at(void* storage) {
    if constexpr (is_array) {
      return Values{{static_cast<typename Parts::Value>(storage)}...};
    } else {
      return *static_cast<Values*>(storage);
    }
  }

  /// Calls `visit(Index<i>{}, part)` for the parts whose `exact` is `Exact`.
  template <bool Exact, class Visitor>
  REDUCEX_IMPL_FORCEINLINE void for_each(const Visitor& visit) const {
    (visit_if<Parts::exact == Exact, I>(visit), ...);
  }

  /// Calls `call` with the functor's arguments that follow its indices.
  REDUCEX_IMPL_ANY_VISITOR
  template <class Call>
  REDUCEX_IMPL_FORCEINLINE void evaluate(Values& values, Kept& kept, Terms& terms,
                                         const Call& call) const {
    call(Impl::get<I>(m_parts).open(Impl::get<I>(values), Impl::get<I>(kept),
                                    Impl::get<I>(terms))...);
    (Impl::get<I>(m_parts).close(Impl::get<I>(values), Impl::get<I>(kept), Impl::get<I>(terms)),
     ...);
  }

  /// After `evaluate`, calls `take(part, lane, sum)` for each lane of an accumulator that holds
  /// more than the Term. The compiler drops this for a functor that adds one term.
  template <class Take>
  REDUCEX_IMPL_FORCEINLINE void for_each_rest([[maybe_unused]] const Kept& kept,
                                              [[maybe_unused]] const Take& take) const {
    (take_rest(Impl::get<I>(m_parts), Impl::get<I>(kept), take), ...);
  }

  template <class F>
  REDUCEX_IMPL_FORCEINLINE void init(const F& functor, Values& values) const {
    for_each<false>([&](auto i, const auto& part) {
      part.init(functor, Impl::get<decltype(i)::value>(values));
    });
  }

  template <class F>
  REDUCEX_IMPL_FORCEINLINE void join(const F& functor, Values& values, const Values& other) const {
    for_each<false>([&](auto i, const auto& part) {
      part.join(functor, Impl::get<decltype(i)::value>(values),
                Impl::get<decltype(i)::value>(other));
    });
  }

  template <class F>
  REDUCEX_IMPL_FORCEINLINE void final(const F& functor, Values& values) const {
    for_each<false>([&](auto i, const auto& part) {
      part.final(functor, Impl::get<decltype(i)::value>(values));
    });
  }

 private:
  template <class Part>
  void place([[maybe_unused]] Part& part) {
    if constexpr (Part::exact) {
      part.first_lane = m_lanes;
      part.first_row = m_rows;
      m_lanes += static_cast<unsigned>(part.lanes());
      m_rows = part.row_of(part.lanes());
    }
  }

  REDUCEX_IMPL_ANY_VISITOR
  template <bool Selected, std::size_t Part, class Visitor>
  REDUCEX_IMPL_FORCEINLINE void visit_if([[maybe_unused]] const Visitor& visit) const {
    if constexpr (Selected) visit(Index<Part>{}, Impl::get<Part>(m_parts));
  }

  REDUCEX_IMPL_ANY_VISITOR
  template <class Part, class Sum, class Take>
  REDUCEX_IMPL_FORCEINLINE static void take_rest([[maybe_unused]] const Part& part,
                                                 [[maybe_unused]] const Sum& sum,
                                                 [[maybe_unused]] const Take& take) {
    if constexpr (is_accumulator<Sum>) {
      for (int c = 0; c < part.lanes(); ++c) {
        if (Lanes::of(sum, c).has_rest()) take(part, c, Lanes::of(sum, c));
      }
    }
  }

  Tuple<Parts...> m_parts;
  unsigned m_lanes = 0;
  unsigned m_rows = 0;
};

template <class... Parts>
using Reduction = ReductionOf<std::index_sequence_for<Parts...>, Parts...>;

template <class... Parts>
Reduction<Parts...> make_reduction(const Parts&... parts) {
  return Reduction<Parts...>(parts...);
}

/// Stores one lane of an exact part, given the totals of all the reduction's rows.
template <class Part>
REDUCEX_IMPL_FUNCTION void store_rows(const Part& part, int lane, const std::int64_t* rows) {
  FixedPoint<typename Part::Span> sum;
  sum.add_rows(rows + part.row_of(lane));
  part.store(lane, sum);
}

/// The type behind a visitor's `part` parameter.
template <class Reference>
using Plain = std::remove_cv_t<std::remove_reference_t<Reference>>;

}  // namespace ReduceX::Impl
