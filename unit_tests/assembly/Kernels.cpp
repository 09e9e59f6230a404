// Instantiates a kernel of each shape. CI compiles this for each GPU and reads the assembly.

#include <ReduceX.hpp>

#include "support/Reducers.hpp"

using ReduceX::ExactSum;
using ReduceX::tune;

void scan_in_teams(const Kokkos::View<double*>& x) {
  Kokkos::parallel_for(
      Kokkos::TeamPolicy<>(9, Kokkos::AUTO),
      KOKKOS_LAMBDA(const Kokkos::TeamPolicy<>::member_type& team) {
        const auto level = [&](int i, double& sum, bool /*final*/) { sum += x(i); };
        Kokkos::parallel_scan(Kokkos::TeamThreadRange(team, 72), level, ExactSum<double>(x(0)));
        Kokkos::parallel_scan(Kokkos::ThreadVectorRange(team, 72), level, ExactSum<double>(x(1)));
        Kokkos::parallel_scan(Kokkos::TeamVectorRange(team, 72), level, ExactSum<double>(x(2)));
      });
}

void instantiate(const Kokkos::View<double*>& x, const Kokkos::View<float>& on_device,
                 double* sums) {
  using Space = Kokkos::DefaultExecutionSpace;
  const Kokkos::RangePolicy<> all(0, x.size());
  Kokkos::parallel_reduce(
      all, KOKKOS_LAMBDA(int i, double& sum) { sum += x(i); }, ExactSum<double>(*sums));

  Kokkos::parallel_reduce(
      Kokkos::MDRangePolicy<Kokkos::Rank<3>, Kokkos::LaunchBounds<256, 2>>({0, 0, 0}, {9, 9, 9}),
      KOKKOS_LAMBDA(int i, int j, int k, ReduceX::Superaccumulator<float>& sum) {
        for (int m = j; m < k; ++m) sum += static_cast<float>(x(i + m));
      },
      ExactSum<float, Space>(on_device));

  Kokkos::ValLocScalar<double, int> least{};
  Kokkos::parallel_reduce(
      all,
      KOKKOS_LAMBDA(int i, double* terms, Kokkos::ValLocScalar<double, int>& lowest) {
        terms[i % 200] += x(i);
        if (x(i) < lowest.val) lowest.val = x(i), lowest.loc = i;
      },
      ExactSum<double[]>(sums, 200), Kokkos::MinLoc<double, int>(least));

  int lowest = 0;
  float highest = 0;
  Kokkos::parallel_reduce(tune(all), Testing::SumMinMax{}, *sums, Kokkos::Min<int>(lowest),
                          Kokkos::Max<float>(highest));

  Testing::Packet<unsigned char, 7> odd{};
  Kokkos::parallel_reduce(tune(all), Testing::PacketFunctor<unsigned char, 7>{}, odd);

  std::int64_t columns[5] = {};
  Kokkos::parallel_reduce(tune(all), Testing::ColumnSums{5}, columns);

  Kokkos::parallel_reduce(
      Kokkos::TeamPolicy<>(9, Kokkos::AUTO),
      KOKKOS_LAMBDA(const Kokkos::TeamPolicy<>::member_type& team, double& sum) {
        ReduceX::parallel_reduce(
            Kokkos::ThreadVectorRange(team, 64), [&](int i, double& term) { term += x(i); },
            ExactSum<double>(sum));
      },
      ExactSum<double>(*sums));

  *sums = ReduceX::Blas::dot(x, x);

  ReduceX::reduce_axes<ReduceX::Reducers<ExactSum<double>, Kokkos::Max<double>>>(
      Kokkos::MDRangePolicy<Kokkos::Rank<2>>({0, 0}, {9, 9}), ReduceX::Axes<1>{},
      KOKKOS_LAMBDA(int i, int j, double& sum, double& most) {
        sum += x(i + j), most = Kokkos::max(most, x(j));
      },
      x, x);

  ReduceX::sum_axes(Kokkos::View<double**>("field", 9, 9), ReduceX::Axes<1>{}, x);

  ReduceX::inclusive_sum(x, x);
  ReduceX::segmented_sum(
      Kokkos::View<int*>(), KOKKOS_LAMBDA(int i, double& sum) { sum += x(i); }, x);
  scan_in_teams(x);

  columns[0] =
      static_cast<std::int64_t>(ReduceX::fingerprint(Kokkos::View<float**>("table", 9, 3)));

  const auto scatter = ReduceX::create_scatter_view(x);
  Kokkos::parallel_for(tune(all), KOKKOS_LAMBDA(int i) { scatter.access()(i / 2) += x(i); });
  Kokkos::View<std::uint64_t*> packet;
  scatter.pack(Kokkos::View<int*>(), packet);
  scatter.add_packed(Kokkos::View<int*>(), packet);
  scatter.drain_into(x);

  using Exact = ExactSum<double>;
  ReduceX::BinnedReduction<Exact>("bins", x.size())
      .reduce(
          all, KOKKOS_LAMBDA(int i, const ReduceX::Bins<Exact>& bins) { bins.add(i / 2, x(i)); },
          x);
}

#ifdef __NVCC__
template <class T>
struct AfterAWord {
  std::int64_t word;
  ReduceX::Superaccumulator<T> sum;
  ReduceX::ProductAccumulator<T> products;
};

/// `sizeof` is the front end's opinion, and an array's step is the code generator's.
template <class T>
__global__ void compare_layouts(const AfterAWord<T>* array) {
  if (reinterpret_cast<const char*>(array + 1) - reinterpret_cast<const char*>(array) ==
      sizeof *array) {
    asm volatile("// layouts agree");
  } else {
    asm volatile("// layouts differ");
  }
}
/// No accumulator need be aligned for an access of 16 bytes.
template <class T>
__global__ void use_in_place(AfterAWord<T>* array, T* x) {
  AfterAWord<T>& own = array[threadIdx.x];
  own.sum += x[0];
  own.products.add_product(x[0], x[2]);
  x[4] = own.sum.round(), x[6] = own.products.round();
  own.products -= own.sum += array[99].sum;
  array[threadIdx.x + 100] = own;
}
template __global__ void use_in_place(AfterAWord<float>*, float*);
template __global__ void use_in_place(AfterAWord<double>*, double*);

template __global__ void compare_layouts(const AfterAWord<float>*);
template __global__ void compare_layouts(const AfterAWord<double>*);
#endif
