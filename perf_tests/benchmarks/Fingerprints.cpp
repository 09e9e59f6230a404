#include "Comparison.hpp"

namespace Perf {

namespace {

using Space = Kokkos::DefaultExecutionSpace;

/// Each element's term, in a loop that shares no walk with `fingerprint`. Where `columns` is not 1,
/// the array stands for a View with so many columns in LayoutLeft.
template <class T>
std::uint64_t fingerprint_by_terms(const Array<Space, T>& terms, std::size_t columns) {
  const std::size_t rows = terms.size() / columns;
  std::uint64_t total = 0;
  Kokkos::parallel_reduce(
      Kokkos::RangePolicy<Space>(0, terms.size()),
      KOKKOS_LAMBDA(std::size_t i, std::uint64_t& sum) {
        sum += ReduceX::fingerprint_term(i % rows * columns + i / rows, terms(i));
      },
      total);
  return total;
}

template <class T>
std::vector<Contender> fingerprints(std::size_t size, std::size_t columns) {
  size -= size % columns;
  const auto pattern = spread_pattern<T>(20);
  const auto terms = repeat<Space>(pattern, size);
  const Kokkos::View<T**, Kokkos::LayoutLeft> table(terms.data(), size / columns, columns);
  const std::uint64_t expected = fingerprint_by_terms(terms, columns);
  const auto found = std::make_shared<std::uint64_t>();

  const T sum = sum_of_repeat(pattern, size);
  const double allowance = rounding_allowance<T>(size);
  const Kokkos::RangePolicy<Space> all(0, size);
  const AddTerms<Space, T> add{terms};
  return {{"fingerprint", [=] { *found = ReduceX::fingerprint(table); },
           [=] { return std::exchange(*found, 0) == expected; }},
          contender("Kokkos::Sum", sum, allowance,
                    [=](T& result) { Kokkos::parallel_reduce(all, add, Kokkos::Sum<T>(result)); }),
          contender("ReduceX's plain sum", sum, allowance, [=](T& result) {
            ReduceX::parallel_reduce(all, add, Kokkos::Sum<T>(result));
          })};
}

template <class T>
void add_fingerprints_of() {
  for (const std::size_t columns : {1, 3}) {
    for (const int power : size_powers<Space>()) {
      const std::string what = columns == 1 ? "/flat" : "/3 columns";
      compare(title<Space>("fingerprint/" + (type_name<T> + what), two_to_the(power)),
              {{"fingerprint", "Kokkos::Sum", is_gpu<Space> ? 1.1 : 0},
               {"fingerprint", "ReduceX's plain sum"}},
              [=] { return fingerprints<T>(std::size_t{1} << power, columns); });
    }
  }
}

}  // namespace

void add_fingerprints() {
  add_fingerprints_of<double>();
  add_fingerprints_of<float>();
}

}  // namespace Perf
