// Sums and scans inside kernels, of each column of a field, on each shape of data.

#include "Outputs.hpp"

namespace Perf {

namespace {

using Space = Kokkos::DefaultExecutionSpace;
using Teams = Kokkos::TeamPolicy<Space>;
constexpr bool on_gpu = is_gpu<Space>;

/// Who takes a column, and what is found of it. A gather sums three neighbouring columns at once.
enum class Use { own, vector_sum, team_sum, gather, vector_scan, team_scan };
constexpr const char* use_names[] = {"own sum", "nested sum/vector",  "nested sum/team",
                                     "gather",  "nested scan/vector", "nested scan/team"};

/// With `Squares`, the terms are products.
template <class T, Use What, bool Squares, bool IsExact>
struct Kernel {
  using Sum = std::conditional_t<
      !IsExact, T,
      std::conditional_t<Squares, ReduceX::ProductAccumulator<T>, ReduceX::Superaccumulator<T>>>;
  template <class Value>
  using Reducer = std::conditional_t<IsExact, ReduceX::ExactSum<Value>, Kokkos::Sum<Value>>;
  Array<Space, T> terms, found;
  int count, length;

  /// On a GPU, threads that each take a column read neighbouring memory.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t at(std::int64_t column, std::int64_t k) const {
    return on_gpu && What == Use::own ? k * count + column : column * length + k;
  }
  template <class To>
  KOKKOS_FORCEINLINE_FUNCTION void add(To& sum, int column, int k) const {
    const T term = terms(at(column, k));
    if constexpr (Squares && IsExact)
      sum.add_product(term, term);
    else
      sum += Squares ? term * term : term;
  }

  KOKKOS_FUNCTION void operator()(int column) const {
    Sum sum{};
    for (int k = 0; k < length; ++k) add(sum, column, k);
    found(column) = value_of(sum);
  }

  KOKKOS_FUNCTION void operator()(const Teams::member_type& team) const {
    const int thread = team.league_rank() * team.team_size() + team.team_rank();
    if constexpr (What == Use::team_sum || What == Use::team_scan) {
      run(Kokkos::TeamThreadRange(team, length), team.league_rank());
    } else if constexpr (What != Use::own) {
      run(Kokkos::ThreadVectorRange(team, length), thread);
    }
  }

  template <class Range>
  KOKKOS_FORCEINLINE_FUNCTION void run(const Range& range, int column) const {
    [[maybe_unused]] T total = 0;
    if constexpr (What >= Use::vector_scan) {
      const auto scan = [&](int k, T& sum, bool final) {
        if (final) found(at(column, k)) = sum;
        add(sum, column, k);
      };
      if constexpr (IsExact)
        Kokkos::parallel_scan(range, scan, Reducer<T>(total));
      else
        Kokkos::parallel_scan(range, scan);
    } else if constexpr (What == Use::gather && IsExact) {
      using Three = Kokkos::Array<T, 3>;
      Three totals{};
      Kokkos::parallel_reduce(
          range,
          [&](int k, Three& sums) {
            for (int c = 0; c < 3; ++c) add(sums[c], 3 * column + c, k);
          },
          Reducer<Three>(totals));
      for (int c = 0; c < 3; ++c) found(3 * column + c) = totals[c];
    } else {
      constexpr int width = What == Use::gather ? 3 : 1;
      for (int c = 0; c < width; ++c) {
        Kokkos::parallel_reduce(
            range,
            [&](int k, std::conditional_t<Squares, Sum, T>& sum) {
              add(sum, width * column + c, k);
            },
            Reducer<T>(total));
        found(width * column + c) = total;
      }
    }
  }
};

template <Use What>
auto policy_for(int count, int length) {
  if constexpr (What == Use::own) {
    return Kokkos::RangePolicy<Space>(0, count);
  } else if constexpr (What == Use::team_sum || What == Use::team_scan) {
    return Teams(count, on_gpu ? 128 : 1);
  } else {
    const int threads = !on_gpu ? 1 : What == Use::gather ? 64 : 4;
    const int lanes = !on_gpu ? 1 : What == Use::gather ? 2 : length < 32 ? 16 : 32;
    return Teams(count / (What == Use::gather ? 3 : 1) / threads, threads, lanes);
  }
}

template <class T, Use What, bool Squares>
std::vector<Contender> columns(Shape shape, int length, int power) {
  constexpr int granule = 3 * 64;
  const int count = std::max((1 << power) / length / granule, 1) * granule;
  const auto size = static_cast<std::size_t>(count) * length;
  const auto pattern = shaped_pattern<T>(shape, length, size);
  std::vector<T> results;
  for (std::size_t first = 0; first < pattern.size(); first += length) {
    Checker<T, Squares ? 2 : 1> sum;
    for (std::size_t i = first; i < first + length; ++i) {
      if (What >= Use::vector_scan) results.push_back(sum.round());
      if constexpr (Squares)
        sum.add_product(pattern[i], pattern[i]);
      else
        sum += pattern[i];
    }
    if (What < Use::vector_scan) results.push_back(sum.round());
  }

  const auto expected = repeat<Space>(results, What >= Use::vector_scan ? size : count);
  Kernel<T, What, Squares, true> exact{
      {}, Array<Space, T>("found", expected.size()), count, length};
  std::vector<T> laid_out(size);
  for (int column = 0; column < count; ++column) {
    const std::size_t first = static_cast<std::size_t>(column) * length % pattern.size();
    for (int k = 0; k < length; ++k) laid_out[exact.at(column, k)] = pattern[first + k];
  }
  exact.terms = repeat<Space>(laid_out, size);
  const Kernel<T, What, Squares, false> plain{exact.terms, exact.found, count, length};
  const double allowance =
      rounding_allowance<T>(length) * length * std::pow(scale_of(pattern), Squares ? 2 : 1);
  const auto policy = policy_for<What>(count, length);
  return {filling("Kokkos", policy, plain, Expected<T>{exact.found, expected, allowance}),
          filling("exact", policy, exact, Expected<T>{exact.found, expected, 0})};
}

/// The targets for real shapes and for hard ones, where there are any.
struct Limits {
  double real = 0, hard = 0;
};

template <Use What, class T = double, bool Squares = false>
void add(int length, Limits gpu = {}, Limits cpu = {}) {
  for (const Shape shape : shapes) {
    if (Squares && shape >= Shape::whole) continue;  // Their squares overflow.
    for (const int power : {10, on_gpu ? 24 : 18}) {
      const Limits limits = power == 10 ? Limits{} : on_gpu ? gpu : cpu;
      double limit = is_real(shape) ? limits.real : limits.hard;
      if (on_gpu && limit != 0 && What == Use::own && shape == Shape::tails) limit = 4;
      if (on_gpu && limit != 0 && (What == Use::vector_sum || What == Use::team_sum))
        limit = shape == Shape::mirror ? 4 : shape == Shape::whole ? 1.5 : limit;
      compare(title<Space>(std::string(use_names[static_cast<int>(What)]) +
                               (Squares ? " of squares/" : "/") + std::to_string(length) +
                               " terms/" + data_name<T>(shape),
                           two_to_the(power)),
              {{"exact", "Kokkos", limit}},
              [=] { return columns<T, What, Squares>(shape, length, power); });
    }
  }
}

}  // namespace

void add_columns() {
  add<Use::own>(16, {1.3, 15}, {10, 40});
  add<Use::own>(128, {1.3, 37}, {8, 0});
  add<Use::own, float>(128);
  add<Use::own, double, true>(50);
  add<Use::vector_sum>(16, {1.5, 15}, {10, 40});
  add<Use::vector_sum>(72);
  add<Use::vector_sum>(128, {1.5, 15}, {2.5, 0});
  add<Use::vector_sum, float>(128);
  add<Use::vector_sum, double, true>(128);
  add<Use::team_sum>(128, {1.5, 15}, {2.5, 0});
  add<Use::team_sum>(2048, {1.5, 15});
  add<Use::gather>(8, {2.5, 20}, {10, 40});
#ifndef KOKKOS_ENABLE_SYCL
  add<Use::vector_scan>(72);
  add<Use::vector_scan>(128, {2.5, 20}, {5, 40});
  add<Use::team_scan>(128, {2.5, 20}, {5, 40});
#endif
}

}  // namespace Perf
