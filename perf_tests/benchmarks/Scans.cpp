#include "Outputs.hpp"

namespace Perf {

namespace {

using ReduceX::ExactSum;

template <class Space, class T>
struct Exclusive {
  Array<Space, T> terms, prefixes;
  KOKKOS_FUNCTION void operator()(int i, T& sum, bool final) const {
    if (final) prefixes(i) = sum;
    sum += terms(i);
  }
};

/// Its final call reads the term again.
template <class Space, class T>
struct Inclusive {
  Array<Space, T> terms, prefixes;
  KOKKOS_FUNCTION void operator()(int i, T& sum, bool final) const {
    sum += terms(i);
    if (final) prefixes(i) = sum;
  }
};

template <class Space, class T>
std::vector<Contender> scans(Shape shape, std::size_t size) {
  const auto pattern = shaped_pattern<T>(shape, 128, size);
  const auto terms = repeat<Space>(pattern, size);
  const Array<Space, T> out("prefixes", size);
  const Kokkos::View<T, typename Space::memory_space> total("total");
  Probes<T> before{{size / 3, size - 1}, {}}, through = before;
  for (const std::size_t place : before.places) {
    before.values.push_back(sum_of_repeat(pattern, place));
    through.values.push_back(sum_of_repeat(pattern, place + 1));
  }
  const double loose = rounding_allowance<T>(size), scale = scale_of(pattern);
  const auto add = [&](const std::string& name, const Probes<T>& probes, double allowance,
                       const std::function<void()>& run) {
    return writer<Space, T>(name, out, probes, allowance, scale, run);
  };
  const Kokkos::RangePolicy<Space> all(0, size);
  const Exclusive<Space, T> exclusive{terms, out};
  const Inclusive<Space, T> inclusive{terms, out};
  std::vector contenders{
      add("inclusive_sum", through, 0, [=] { ReduceX::inclusive_sum(all.space(), terms, out); }),
      add("lambda", before, 0,
          [=] { Kokkos::parallel_scan(all, exclusive, ExactSum<T, Space>(total)); }),
      add("inclusive lambda", through, rounding_allowance<T>(1),
          [=] { Kokkos::parallel_scan(all, inclusive, ExactSum<T, Space>(total)); }),
      add("Kokkos", before, loose, [=] { Kokkos::parallel_scan(all, exclusive); })};
  if constexpr (is_gpu<Space>) {
    if (const auto vendor = vendor_inclusive_sum<T>(terms.data(), out.data(), size))
      contenders.push_back(add(vendor->library, through, loose, vendor->launch));
  }
  return contenders;
}

template <class Space, class T>
void add_scans_of(Shape shape) {
  for (const int power : size_powers<Space>()) {
    if (shape != Shape::tame && power != 10 && power != (is_gpu<Space> ? 24 : 20)) continue;
    const bool held = std::is_same_v<T, double> && shape == Shape::tame;
    const double of_kokkos = !is_real(shape) && is_gpu<Space> ? 20
                             : !held                          ? 0
                             : !is_gpu<Space>                 ? 3
                             : power >= 20                    ? 0.5
                                                              : 1;
    std::vector<Target> targets;
    for (const char* form : {"inclusive_sum", "lambda", "inclusive lambda"})
      targets.insert(targets.end(), {{form, "Kokkos", of_kokkos},
                                     {form, "CUB", held && power >= 24 ? 1.1 : 0},
                                     {form, "rocPRIM"}});
    compare(title<Space>("scan/" + data_name<T>(shape), two_to_the(power)), targets,
            [=] { return scans<Space, T>(shape, std::size_t{1} << power); });
  }
}

template <class Space>
void add_scans_on() {
  for (const Shape shape : shapes) add_scans_of<Space, double>(shape);
  add_scans_of<Space, float>(Shape::tame);
}

}  // namespace

void add_scans() {
#if defined(KOKKOS_ENABLE_SERIAL) && \
    (defined(KOKKOS_ENABLE_OPENMP) || defined(KOKKOS_ENABLE_THREADS))
  add_scans_of<Kokkos::Serial, double>(Shape::tame);  // Only here does Kokkos's scan take one pass.
#endif
  add_scans_on<Kokkos::DefaultExecutionSpace>();
  if constexpr (is_gpu<Kokkos::DefaultExecutionSpace>)
    add_scans_on<Kokkos::DefaultHostExecutionSpace>();
}

}  // namespace Perf
