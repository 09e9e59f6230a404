#include "Outputs.hpp"

namespace Perf {

namespace {

using ReduceX::ExactSum;
using ReduceX::Superaccumulator;

/// An inner loop, as the accumulator form is used in practice.
template <class Space, class T>
struct AddRuns {
  static constexpr int length = 16;
  Array<Space, T> terms;
  KOKKOS_FUNCTION void operator()(int i, Superaccumulator<T>& sum) const {
    const int runs = static_cast<int>(terms.size()) / length;
    for (int k = 0; k < length; ++k) sum += terms(is_gpu<Space> ? k * runs + i : i * length + k);
  }
};

template <class T, class Policy, class F>
Contender exact(const char* name, T expected, const Policy& policy, const F& functor) {
  return contender(name, expected, 0,
                   [=](T& sum) { Kokkos::parallel_reduce(policy, functor, ExactSum<T>(sum)); });
}

template <class Space, class T>
void add_flat(Shape shape, int power) {
  const double host_limit = power < 16 ? 0 : shape == Shape::tame ? 0.9 : 1.6;
  const double gpu_limit = power == 10 ? 0.55 : power <= 20 ? 0.62 : power == 22 ? 0.68 : 0;
  const double vendor_limit = power < 24 ? 0 : sizeof(T) == 8 ? 1 : 1.15;
  compare(title<Space>("exact/" + data_name<T>(shape), two_to_the(power)),
          {{"exact", "Kokkos", is_gpu<Space> ? gpu_limit : host_limit},
           {"exact", "CUB", vendor_limit},
           {"accumulator", "exact", 2},
           {"inner loop", "exact"}},
          [=] {
            const std::size_t size = std::size_t{1} << power;
            const auto pattern = shaped_pattern<T>(shape, 128);
            const auto terms = repeat<Space>(pattern, size);
            const T expected = sum_of_repeat(pattern, size);
            const double allowance =
                rounding_allowance<T>(size) * (expected == 0 ? 128 * scale_of(pattern) : 1);
            using Range = Kokkos::RangePolicy<Space>;
            const Range all(0, size);
            const AddTerms<Space, T> add{terms};
            std::vector<Contender> contenders;
            if (is_gpu<Space>) contenders = vendor_sums(terms.data(), size, expected, allowance);
            // CUB's gpu_to_gpu sum fails its check on the widest doubles.
            if (shape >= Shape::whole && !contenders.empty()) contenders.resize(1);
            contenders.push_back(contender("Kokkos", expected, allowance, [=](T& sum) {
              Kokkos::parallel_reduce(all, add, Kokkos::Sum<T>(sum));
            }));
            contenders.push_back(exact("exact", expected, all, add));
            contenders.push_back(exact("accumulator", expected, all,
                                       AddTerms<Space, T, Superaccumulator<T>>{terms}));
            contenders.push_back(exact("inner loop", expected,
                                       Range(0, size / AddRuns<Space, T>::length),
                                       AddRuns<Space, T>{terms}));
            return contenders;
          });
}

template <class Space, class T>
void add_box(int edge) {
  compare(title<Space>(std::string("exact box/") + type_name<T>, std::to_string(edge) + "^3"),
          {{"box", "flat", is_gpu<Space> ? 1.15 : 0}}, [=] {
            const auto size = static_cast<std::size_t>(std::pow(edge, 3));
            const auto pattern = shaped_pattern<T>(Shape::tame, 128);
            const auto terms = repeat<Space>(pattern, size);
            const T expected = sum_of_repeat(pattern, size);
            const auto box = AddBox<Space, T, 3>::over(terms, edge);
            return std::vector{exact("flat", expected, Kokkos::RangePolicy<Space>(0, size),
                                     AddTerms<Space, T>{terms}),
                               exact("box", expected, box.policy(), box)};
          });
}

template <class Space, class T>
void add_type() {
  for (const Shape shape : shapes) {
    for (const int power : size_powers<Space>()) add_flat<Space, T>(shape, power);
  }
  add_box<Space, T>(256);
  if (is_gpu<Space>) add_box<Space, T>(512);
}

}  // namespace

void add_exact_sums() {
  using Space = Kokkos::DefaultExecutionSpace;
  add_type<Space, double>();
  add_type<Space, float>();
}

}  // namespace Perf
