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
std::vector<Contender> scans(int binades, std::size_t size) {
  const auto pattern = pattern_of<T>(binades);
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

/// Scans each column with a team's threads, or else with a thread's vector lanes.
template <class Space, bool ByTeam, bool IsExact>
struct Columns {
  Exclusive<Space, double> scan;
  int columns, levels;

  KOKKOS_FUNCTION void operator()(
      const typename Kokkos::TeamPolicy<Space>::member_type& team) const {
    const int column =
        ByTeam ? team.league_rank() : team.league_rank() * team.team_size() + team.team_rank();
    if (column >= columns) return;
    const auto level = [&](int k, double& sum, bool final) {
      scan(column * levels + k, sum, final);
    };
    [[maybe_unused]] double total = 0;
    if constexpr (ByTeam && IsExact) {
      Kokkos::parallel_scan(Kokkos::TeamThreadRange(team, levels), level, ExactSum<double>(total));
    } else if constexpr (ByTeam) {
      Kokkos::parallel_scan(Kokkos::TeamThreadRange(team, levels), level);
    } else if constexpr (IsExact) {
      Kokkos::parallel_scan(Kokkos::ThreadVectorRange(team, levels), level,
                            ExactSum<double>(total));
    } else {
      Kokkos::parallel_scan(Kokkos::ThreadVectorRange(team, levels), level);
    }
  }
};

template <class Space, bool ByTeam>
std::vector<Contender> nested_scans(int binades, int columns, int levels) {
  const auto pattern = spread_pattern<double>(binades);
  const auto length = static_cast<std::size_t>(levels),
             size = static_cast<std::size_t>(columns) * length;
  const Exclusive<Space, double> scan{repeat<Space>(pattern, size),
                                      Array<Space, double>("prefixes", size)};
  const Probes<double> probes{{size - 1}, {sum_of_repeat(pattern, length - 1, size - length)}};
  const int threads = !is_gpu<Space> ? 1 : ByTeam ? (levels + 31) / 32 * 32 : 4;
  const Kokkos::TeamPolicy<Space> teams(ByTeam ? columns : (columns + threads - 1) / threads,
                                        threads, is_gpu<Space> && !ByTeam ? 32 : 1);
  return {writer<Space, double>("ReduceX", scan.prefixes, probes, 0, 0,
                                [=] {
                                  Kokkos::parallel_for(
                                      teams, Columns<Space, ByTeam, true>{scan, columns, levels});
                                }),
          writer<Space, double>("Kokkos", scan.prefixes, probes, rounding_allowance<double>(length),
                                scale_of(pattern), [=] {
                                  Kokkos::parallel_for(
                                      teams, Columns<Space, ByTeam, false>{scan, columns, levels});
                                })};
}

template <class Space, class T>
void add_scans_of(int binades) {
  for (const int power : size_powers<Space>()) {
    if (binades == cancelling && power > (is_gpu<Space> ? 24 : 20)) continue;
    const bool held = std::is_same_v<T, double> && binades == 20;
    const double of_kokkos = !held ? 0 : !is_gpu<Space> ? 3 : power >= 20 ? 0.5 : 1;
    std::vector<Target> targets;
    for (const char* form : {"inclusive_sum", "lambda", "inclusive lambda"})
      targets.insert(targets.end(), {{form, "Kokkos", of_kokkos},
                                     {form, "CUB", held && power >= 24 ? 1.1 : 0},
                                     {form, "rocPRIM"}});
    compare(title<Space>("scan/" + data_name<T>(binades), two_to_the(power)), targets,
            [=] { return scans<Space, T>(binades, std::size_t{1} << power); });
  }
}

template <class Space>
void add_scans_on() {
  for (const int binades : {20, 70, 1900, cancelling}) add_scans_of<Space, double>(binades);
  add_scans_of<Space, float>(20);
#ifndef KOKKOS_ENABLE_SYCL
  for (const int binades : {20, 70, 1900}) {
    for (const int levels : {72, 128}) {
      for (const int power : {10, 17}) {
        const auto add = [&](const std::string& range, const auto& make) {
          compare(title<Space>("nested scan/" + range + "/" + data_name<double>(binades) + "/" +
                                   std::to_string(levels) + " levels",
                               two_to_the(power)),
                  {{"ReduceX", "Kokkos", is_gpu<Space> && binades == 20 ? 2.0 : 0}},
                  [=] { return make(binades, 1 << power, levels); });
        };
        add("TeamThreadRange", &nested_scans<Space, true>);
        add("ThreadVectorRange", &nested_scans<Space, false>);
      }
    }
  }
#endif
}

}  // namespace

void add_scans() {
#if defined(KOKKOS_ENABLE_SERIAL) && \
    (defined(KOKKOS_ENABLE_OPENMP) || defined(KOKKOS_ENABLE_THREADS))
  add_scans_of<Kokkos::Serial, double>(20);  // Only here does Kokkos's scan take one pass.
#endif
  add_scans_on<Kokkos::DefaultExecutionSpace>();
  if constexpr (is_gpu<Kokkos::DefaultExecutionSpace>)
    add_scans_on<Kokkos::DefaultHostExecutionSpace>();
}

}  // namespace Perf
