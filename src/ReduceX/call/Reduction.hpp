#pragma once

#include <ReduceX/reducer/ProductAccumulator.hpp>
#include <ReduceX/tuning/Defaults.hpp>

namespace ReduceX::Impl {

template <class Indices, class... Parts>
class ReductionOf;

/// All results of one call, each a part, as every engine sees them. A thread holds these for each
/// part, any of which may be Nothing:
///   Value  an ordinary running value, which engines join in a fixed order;
///   Term   what one call of the functor leaves, for an exact part one scalar for each component;
///   Kept   an accumulator that the functor is given. It is cleared before each call, and what
///          the call leaves behind its front is the engine's to take;
///   Total  the thread's exact sums, for an engine that has no better place for them.
/// The functor stays outside, since it can be large, and copying a CUDA lambda allocates.
template <std::size_t... I, class... Parts>
class ReductionOf<std::index_sequence<I...>, Parts...> {
 public:
  using Values = Tuple<typename Parts::Value...>;
  using Terms = Tuple<typename Parts::Term...>;
  using Kept = Tuple<typename Parts::Kept...>;
  using Totals = Tuple<typename Parts::Total...>;
  using Arguments = List<typename Parts::Argument...>;
  template <template <class> class Each>
  using ForEachPart = Tuple<Each<Parts>...>;
  template <template <class> class Each>
  using ForExactParts = Tuple<std::conditional_t<Parts::exact, Each<Parts>, Nothing>...>;

  /// Whether `Place::holds<MemorySpace>` is `Holds` for any result.
  template <class Place, bool Holds>
  static constexpr bool any_result =
      ((Place::template holds<typename Parts::Space> == Holds) || ...);

  static constexpr bool has_exact = (Parts::exact || ...);
  static constexpr bool has_values = (!Parts::exact || ...);
  static constexpr bool has_final = (Parts::has_final || ...);
  static constexpr bool has_atomics = (Parts::has_atomic && ...);
  static constexpr bool order_matters = (Parts::order_matters || ...);
  static constexpr bool only_extremes = (Parts::is_extreme && ...);
  /// Bounds on the exact parts, which `digits()` meets unless a count is known only at run time.
  static constexpr std::size_t max_digits = (Parts::max_digits + ...);
  static constexpr std::size_t max_term_bytes = (Parts::max_term_bytes + ...);
  /// An ordinary array. Its Value is a pointer to storage that the engine provides.
  static constexpr bool is_array = (Parts::is_array || ...);
  static_assert(!is_array || sizeof...(Parts) == 1,
                "ReduceX::parallel_reduce: an ordinary array must be the only result");

  REDUCEX_IMPL_ANY_VISITOR
  REDUCEX_IMPL_FORCEINLINE explicit ReductionOf(const Parts&... each) : parts{{each}...} {
    (place(parts[At<I>{}]), ...);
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
    Request all{{reduce_name, label}, defaults, hints, kind(), rank, length, 0};
    all.value_bytes = (Parts::element_bytes + ...), all.order_matters = order_matters;
    all.host_may_join = (Parts::joins_anywhere && ...);
    return all;
  }

  /// The components and digits of all exact parts together.
  REDUCEX_IMPL_FORCEINLINE unsigned components() const { return m_components; }
  REDUCEX_IMPL_FORCEINLINE unsigned digits() const {
    return (Parts::is_counted || ...) ? m_digits : static_cast<unsigned>(max_digits);
  }

  REDUCEX_IMPL_FORCEINLINE std::size_t value_bytes() const {
    if constexpr (is_array) return parts[At<0>{}].count * (Parts::element_bytes + ...);
    return has_values ? sizeof(Values) : 0;
  }

  /// The Values that `value_bytes()` of aligned storage hold.
  REDUCEX_IMPL_FORCEINLINE static decltype(auto) values_at(void* storage) {
    if constexpr (is_array) {
      return Values{{static_cast<typename Parts::Value>(storage)}...};
    } else {
      return *static_cast<Values*>(storage);
    }
  }

  /// These call `visit(At<i>{}, part)` for each part of their sort.
  template <class Visit>
  REDUCEX_IMPL_FORCEINLINE void for_exact(const Visit& visit) const {
    (visit_if<Parts::exact, I>(visit), ...);
  }
  template <class Visit>
  REDUCEX_IMPL_FORCEINLINE void for_ordinary(const Visit& visit) const {
    (visit_if<!Parts::exact, I>(visit), ...);
  }

  template <class Visit>
  void for_all(const Visit& visit) const {
    (visit(At<I>{}, parts[At<I>{}]), ...);
  }

  /// The functor's argument for one result. `close` follows the call. The call itself stands in
  /// code for a host or for a device, as nvcc would warn of a functor that only one can call.
  template <std::size_t N>
  REDUCEX_IMPL_FORCEINLINE decltype(auto) open(At<N> i, Values& values, Kept& kept,
                                               Terms& terms) const {
    return parts[i].open(values[i], kept[i], terms[i]);
  }
  REDUCEX_IMPL_FORCEINLINE void close(Values& values, Kept& kept, Terms& terms) const {
    (parts[At<I>{}].close(values[At<I>{}], kept[At<I>{}], terms[At<I>{}]), ...);
  }

  /// Both and the call between them, where any functor runs on both host and device anyway.
  template <class F, class... Leading>
  REDUCEX_IMPL_FORCEINLINE void call(const F& functor, Values& values, Kept& kept, Terms& terms,
                                     Leading&... leading) const {
    REDUCEX_IMPL_MAY_NARROW
    functor(leading..., open(At<I>{}, values, kept, terms)...);
    REDUCEX_IMPL_END_NARROW
    close(values, kept, terms);
  }

  /// After `close`, calls `take(At<i>{}, part, c, sum)` for each component of an accumulator that
  /// holds more than the Term. The compiler drops this for a functor that adds one term.
  template <class Take>
  REDUCEX_IMPL_FORCEINLINE void for_each_rest(const Kept& kept, const Take& take) const {
    (take_rest(At<I>{}, kept[At<I>{}], take), ...);
  }

  /// After `close`, adds all that the call has left.
  REDUCEX_IMPL_FORCEINLINE void add_to(Totals& totals, const Kept& kept, const Terms& terms) const {
    for_exact([&](auto i, const auto& part) REDUCEX_IMPL_INLINED {
      for (int c = 0; c < part.components(); ++c) totals[i].sum[c].add_term(part.bits(terms[i], c));
    });
    for_each_rest(kept, [&](auto i, const auto& /*part*/, int c, const auto& sum) {
      totals[i].sum[c].add(sum);
    });
  }

  template <class F>
  REDUCEX_IMPL_FORCEINLINE void init(const F& functor, Values& values) const {
    for_ordinary([&](auto i, const auto& part) { part.init(functor, values[i]); });
  }

  template <class F>
  REDUCEX_IMPL_FORCEINLINE void join(const F& functor, Values& values, const Values& other) const {
    for_ordinary([&](auto i, const auto& part) { part.join(functor, values[i], other[i]); });
  }

  template <class F>
  REDUCEX_IMPL_FORCEINLINE void final(const F& functor, Values& values) const {
    for_ordinary([&](auto i, const auto& part) { part.final(functor, values[i]); });
  }

  // These store the results for which `Place::holds<MemorySpace>` is `Holds`.
  template <class Place, bool Holds>
  REDUCEX_IMPL_FORCEINLINE void store_values(const Values& values) const {
    const auto store = [&](auto i, const auto& part) { part.store(values[i]); };
    (visit_if < !Parts::exact && Place::template holds<typename Parts::Space> == Holds, I > (store),
     ...);
  }

  /// `sum(At<i>{}, part, c)` gives a component's. It is asked for every `step`th, from `first`.
  REDUCEX_IMPL_ANY_VISITOR
  template <class Place, bool Holds, class Sum>
  REDUCEX_IMPL_FORCEINLINE void store_sums(const Sum& sum, int first = 0, int step = 1) const {
    const auto store = [&](auto i, const auto& part) {
      REDUCEX_IMPL_NO_UNROLL
      for (int c = first; c < part.components(); c += step) part.output.store(c, sum(i, part, c));
    };
    (visit_if < Parts::exact && Place::template holds<typename Parts::Space> == Holds, I > (store),
     ...);
  }

  /// The same, given the total of each digit.
  template <class Place, bool Holds>
  REDUCEX_IMPL_FORCEINLINE void store_digits(const std::int64_t* totals, int first = 0,
                                             int step = 1) const {
    const auto sum_of = [totals](auto /*i*/, const auto& part, int c) {
      return DigitTotals<typename Plain<decltype(part)>::Fixed>{totals + part.digit_of(c)};
    };
    store_sums<Place, Holds>(sum_of, first, step);
  }

  Tuple<Parts...> parts;

 private:
  template <class Part>
  REDUCEX_IMPL_FORCEINLINE void place(Part& part) {
    if constexpr (Part::exact) {
      part.first_component = m_components;
      part.first_digit = m_digits;
      m_components += static_cast<unsigned>(part.components());
      m_digits = part.digit_of(part.components());
    }
  }

  REDUCEX_IMPL_ANY_VISITOR
  template <bool Selected, std::size_t N, class Visit>
  REDUCEX_IMPL_FORCEINLINE void visit_if(const Visit& visit) const {
    if constexpr (Selected) visit(At<N>{}, parts[At<N>{}]);
  }

  REDUCEX_IMPL_ANY_VISITOR
  template <std::size_t N, class Sum, class Take>
  REDUCEX_IMPL_FORCEINLINE void take_rest([[maybe_unused]] At<N> i, const Sum& sum,
                                          const Take& take) const {
    if constexpr (is_accumulator<Sum>) {
      for (int c = 0; c < component_count<Sum>; ++c) {
        if (!Sums::of(sum, c).is_empty()) take(i, parts[i], c, Sums::of(sum, c));
      }
    }
  }

  unsigned m_components = 0, m_digits = 0;
};

template <class... Parts>
using Reduction = ReductionOf<std::index_sequence_for<Parts...>, Parts...>;

}  // namespace ReduceX::Impl
