#include "Device.hpp"

#include <sstream>

#include "support/Vendor.hpp"
#include "support/Workloads.hpp"

namespace Sweep {

namespace {

using namespace Perf;
using Space = Kokkos::DefaultExecutionSpace;
constexpr bool on_gpu = ReduceX::SpaceTraits<Space>::is_gpu;

template <class T>
struct DotWork {
  Array<Space, T> x;
  std::size_t size;
  double expected = 0;

  explicit DotWork(const WholeNumbers<Space, T>& data) : x(data.terms), size(data.size) {
    for (std::size_t i = 0; i < std::min(size, period); ++i) {
      const std::size_t times = (size - 1 - i) / period + 1;
      expected += static_cast<double>(times) * data.pattern[i] * data.pattern[(size + i) % period];
    }
  }
  KOKKOS_FUNCTION void operator()(int i, T& sum) const {
    sum += x(i) * x(size + static_cast<std::size_t>(i));
  }
  template <class Policy>
  double run(const Policy& policy) const {
    T sum;
    Kokkos::parallel_reduce("timed", policy, *this, Kokkos::Sum<T>(sum));
    return sum;
  }
};

/// Sums the residual of a seven-point Laplacian over the inside of a cube.
template <class T>
struct StencilWork {
  typename AddBox<Space, T, 3>::View u;
  Array<Space, T> owner;
  double expected = 0;

  StencilWork(const WholeNumbers<Space, T>& data, int edge)
      : u(data.terms.data(), edge + 2, edge + 2, edge + 2), owner(data.terms) {
    // Inside, the terms cancel. What is left is the same for either layout of a cube.
    const auto side = static_cast<std::size_t>(edge) + 2;
    const std::size_t strides[] = {1, side, side * side};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      for (std::size_t face = 0; face < side * side; ++face) {
        const std::size_t a = face % side;
        const std::size_t b = face / side;
        if (a % (side - 1) == 0 || b % (side - 1) == 0) continue;
        const auto at = [&](std::size_t depth) {
          return data.pattern[(depth * strides[axis] + a * strides[(axis + 1) % 3] +
                               b * strides[(axis + 2) % 3]) %
                              period];
        };
        expected += at(1) - at(0) + at(side - 2) - at(side - 1);
      }
    }
  }
  KOKKOS_FUNCTION void operator()(int i, int j, int k, T& sum) const {
    sum += 6 * u(i, j, k) - u(i - 1, j, k) - u(i + 1, j, k) - u(i, j - 1, k) - u(i, j + 1, k) -
           u(i, j, k - 1) - u(i, j, k + 1);
  }
  template <class Policy>
  double run(const Policy& policy) const {
    T sum;
    Kokkos::parallel_reduce("timed", policy, *this, Kokkos::Sum<T>(sum));
    return sum;
  }
};

/// A loop over neighbours, as in a particle code. A long range has fewer, to bound its time.
template <class T>
struct CostlyWork {
  static constexpr std::size_t most_neighbours = 64, step = 33;
  Array<Space, T> x;
  int neighbours;
  double expected = 0;

  explicit CostlyWork(const WholeNumbers<Space, T>& data)
      : x(data.terms),
        neighbours(static_cast<int>(std::clamp<std::size_t>(
            (std::size_t{1} << (on_gpu ? 26 : 22)) / data.size, 2, most_neighbours))) {
    for (int k = 0; k < neighbours; ++k) expected += (k % 2 == 0 ? 1 : -1) * data.sum(k * step);
  }
  KOKKOS_FUNCTION void operator()(int i, T& sum) const {
    T own = 0;
    for (int k = 0; k < neighbours; ++k) own += k % 2 == 0 ? x(i + k * step) : -x(i + k * step);
    sum += own;
  }
  template <class Policy>
  double run(const Policy& policy) const {
    T sum;
    Kokkos::parallel_reduce("timed", policy, *this, Kokkos::Sum<T>(sum));
    return sum;
  }
};

template <class Work, class Policy>
Workload workload_of(const Work& work, const Policy& policy, std::uint64_t bytes) {
  return {bytes, {contender("Kokkos", work, policy)}, [=](const ReduceX::Hints& hints) {
            return contender("ReduceX", work, ReduceX::tune(policy, hints));
          }};
}

template <class T>
void add_vendor_sums(Workload& workload, const Array<Space, T>& terms, T expected,
                     double allowance) {
  for (const Contender& sum : vendor_sums(terms.data(), terms.size(), expected, allowance))
    workload.baselines.push_back(sum);
}

template <class T>
Workload exact_workload(std::size_t size) {
  const auto pattern = spread_pattern<T>(20);
  const AddTerms<Space, T> add{repeat<Space>(pattern, size)};
  const T expected = sum_of_repeat(pattern, size);
  const Kokkos::RangePolicy<Space> all(0, size);
  const double allowance = rounding_allowance<T>(size);
  Workload workload{
      size * sizeof(T),
      {contender("Kokkos", expected, allowance,
                 [=](T& sum) { Kokkos::parallel_reduce(all, add, Kokkos::Sum<T>(sum)); })},
      [=](const ReduceX::Hints& hints) {
        return contender("ReduceX", expected, 0, [=, policy = ReduceX::tune(all, hints)](T& sum) {
          Kokkos::parallel_reduce("timed", policy, add, ReduceX::ExactSum<T>(sum));
        });
      }};
  add_vendor_sums(workload, add.terms, expected, allowance);
  return workload;
}

template <class T>
Workload make_workload(const std::string& kernel, std::size_t size) {
  if (kernel == "exact") return exact_workload<T>(size);
  if (kernel == "stencil") {
    const auto edge = static_cast<int>(std::lround(std::cbrt(size)));
    const WholeNumbers<Space, T> data(static_cast<std::size_t>(std::pow(edge + 2, 3)));
    const Kokkos::MDRangePolicy<Space, Kokkos::Rank<3>> inside({1, 1, 1},
                                                               {edge + 1, edge + 1, edge + 1});
    return workload_of(StencilWork<T>(data, edge), inside, data.size * sizeof(T));
  }
  const std::size_t reach = CostlyWork<T>::most_neighbours * CostlyWork<T>::step;
  const WholeNumbers<Space, T> data(size, kernel == "dot" ? size : kernel == "costly" ? reach : 0);
  const std::uint64_t bytes = data.terms.size() * sizeof(T);
  if (kernel == "dot") return workload_of(DotWork<T>(data), data.range(), bytes);
  if (kernel == "costly") return workload_of(CostlyWork<T>(data), data.range(), bytes);
  if (kernel == "minloc") return workload_of(MinLocWork<Space, T>(data), data.range(), bytes);
  if (kernel == "sum+min+max")
    return workload_of(SumMinMaxWork<Space, T>(data), data.range(), bytes);
  Workload workload = workload_of(SumWork<Space, T>(data), data.range(), bytes);
  add_vendor_sums(workload, data.terms, static_cast<T>(data.sum()), 0);
  return workload;
}

/// Each index adds up its own words, in wide loads and in the order that suits the space. Writing
/// would cost bandwidth, so only every thousandth sum is stored, and any that is wrong.
struct Reader {
  struct alignas(16) Pair {
    std::uint64_t first, second;
  };
  static constexpr std::size_t readers = on_gpu ? 1 << 24 : 1 << 10;
  static constexpr std::size_t each = on_gpu ? 8 : 1 << 14;
  Array<Space, std::uint64_t> words{"words", 2 * readers * each};
  Array<Space, std::uint32_t> sums{"sums", readers};

  KOKKOS_FUNCTION void operator()(std::size_t i) const {
    constexpr std::size_t width = on_gpu ? 128 : 1;
    const Pair* const own =
        reinterpret_cast<const Pair*>(words.data()) + i / width * each * width + i % width;
    std::uint64_t sum = 0;
    for (std::size_t k = 0; k < each; ++k) {
      const Pair pair = own[k * width];
      sum += pair.first + pair.second;
    }
    if (sum != 6 * each || i % 1000 == 0) sums(i) = static_cast<std::uint32_t>(sum);
  }
};

/// Counts a Reader's wrong sums, and clears them all.
struct CheckReader {
  Array<Space, std::uint32_t> sums;

  KOKKOS_FUNCTION void operator()(std::size_t i, int& wrong) const {
    wrong += sums(i) != (i % 1000 == 0 ? 6 * Reader::each : 0) ? 1 : 0;
    sums(i) = 0;
  }
};

}  // namespace

Workload make_workload(const std::string& kernel, const std::string& type, std::uint64_t size) {
  return type == "float" ? make_workload<float>(kernel, size) : make_workload<double>(kernel, size);
}

Contender make_reader(std::uint64_t& bytes) {
  const Reader reader;
  Kokkos::deep_copy(reader.words, 3);
  bytes = reader.words.size() * sizeof(std::uint64_t);
  const Kokkos::RangePolicy<Space> all(0, Reader::readers);
  return {"read",
          [=] {
            Kokkos::parallel_for(all, reader);
            all.space().fence();
          },
          [=] {
            int wrong = 0;
            Kokkos::parallel_reduce(all, CheckReader{reader.sums}, wrong);
            return wrong == 0;
          }};
}

bool runs_on_gpu() { return on_gpu; }

Machine describe_machine() {
  std::ostringstream configuration;
  Kokkos::print_configuration(configuration);
  const std::string version = std::to_string(KOKKOS_VERSION / 10000) + "." +
                              std::to_string(KOKKOS_VERSION / 100 % 100) + "." +
                              std::to_string(KOKKOS_VERSION % 100);
  return {Space::name(), ReduceX::device_name(Space()), driver_version(),
          version,       configuration.str(),           Space().concurrency()};
}

void with_kokkos(const std::function<void()>& action) {
  int count = 0;
  const Kokkos::ScopeGuard kokkos(count, nullptr);
  ReduceX::clear_tuning();
  action();
}

}  // namespace Sweep
