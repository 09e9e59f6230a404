#include <Kokkos_ScatterView.hpp>

#include "Outputs.hpp"

namespace Perf {

namespace {

using Space = Kokkos::DefaultExecutionSpace;
using Exact = ReduceX::ExactSum<double>;
using Values = Array<Space, double>;
constexpr int power = is_gpu<Space> ? 24 : 22;
constexpr int size = 1 << power;

/// Positive terms, the cell of each, and each cell's sum.
struct Deposits {
  Values terms;
  Array<Space, int> cells;
  Values expected;
  Values found;

  Deposits(int count, bool sorted) : found("found", count) {
    auto pattern = shaped_pattern<double>(Shape::tame, 1);
    for (double& term : pattern) term = std::abs(term);
    std::mt19937 random(3);
    std::vector<int> places(size);
    for (int& place : places) place = static_cast<int>(random() % static_cast<unsigned>(count));
    if (sorted) std::sort(places.begin(), places.end());
    std::vector<ReduceX::Superaccumulator<double>> sums(found.size());
    for (std::size_t i = 0; i < size; ++i)
      sums[static_cast<std::size_t>(places[i])] += pattern[i % pattern.size()];
    std::vector<double> rounded;
    rounded.reserve(sums.size());
    for (const auto& sum : sums) rounded.push_back(sum.round());
    terms = repeat<Space>(pattern, size);
    cells = repeat<Space>(places, size);
    expected = repeat<Space>(rounded, rounded.size());
  }

  /// Whether `found` is right. It is left zero.
  bool check(double allowance) const {
    int wrong = 0;
    Kokkos::parallel_reduce(found.size(), Compare{found, expected, allowance}, wrong);
    return wrong == 0;
  }

  struct Compare {
    Values found, expected;
    double allowance;
    KOKKOS_FUNCTION void operator()(int i, int& wrong) const {
      const double error = found(i) - expected(i);
      if (!(error <= allowance * expected(i) && -error <= allowance * expected(i))) ++wrong;
      found(i) = 0;
    }
  };
};

template <class Target>
struct Add {
  Values terms;
  Array<Space, int> cells;
  Target target;
  KOKKOS_FUNCTION void operator()(int i) const {
    if constexpr (std::is_same_v<Target, Values>) {
      Kokkos::atomic_add(&target(cells(i)), terms(i));
    } else {
      target.access()(cells(i)) += terms(i);
    }
  }
  KOKKOS_FUNCTION void operator()(int i, const ReduceX::Bins<Exact>& bins) const {
    bins.add(cells(i), terms(i));
  }
};

template <class Target>
std::function<void()> adding(const Deposits& data, const Target& target) {
  return [=] {
    Kokkos::parallel_for(size, Add<Target>{data.terms, data.cells, target});
    Kokkos::fence();
  };
}

std::vector<Contender> rounded_ways(const Deposits& data) {
  auto view = std::make_shared<Kokkos::Experimental::ScatterView<double*>>(data.found);
  const auto add = adding(data, *view);
  return {{"atomic_add", adding(data, data.found), [=] { return data.check(1e-9); }},
          {"ScatterView",
           [=] {
             add();
             Values into = data.found;
             Kokkos::Experimental::contribute(into, *view);
             Kokkos::fence();
           },
           [=] {
             view->reset_except(data.found);
             return data.check(1e-9);
           }}};
}

void add_scatter(int cell_power, bool sorted, double limit) {
  compare(title<Space>(
              (sorted ? "scatter/sorted/" : "scatter/random/") + two_to_the(cell_power) + " cells",
              two_to_the(power)),
          {{"adds", "atomic_add", is_gpu<Space> ? limit : 0}}, [=] {
            const Deposits data(1 << cell_power, sorted);
            const auto scatter = ReduceX::create_scatter_view(data.found),
                       filled = ReduceX::create_scatter_view(data.found);
            adding(data, filled)();
            auto contenders = rounded_ways(data);
            contenders.push_back({"adds", adding(data, scatter), [=] {
                                    scatter.drain_into(data.found);
                                    return data.check(0);
                                  }});
            contenders.push_back({"rounding", [=] { filled.round_into(data.found); },
                                  [=] { return data.check(0); }});
            return contenders;
          });
}

}  // namespace

void add_scatters() {
  add_scatter(20, false, 0);
  add_scatter(16, false, 4);
  add_scatter(power - 3, true, 0);
  add_scatter(power - 6, true, 0.8);
  compare(title<Space>("scatter/64 bins", two_to_the(power)),
          {{"binned", "atomic_add", is_gpu<Space> ? 0.1 : 0}}, [] {
            const Deposits data(64, false);
            const ReduceX::BinnedReduction<Exact> binned("bins", 64);
            auto contenders = rounded_ways(data);
            contenders.push_back({"binned",
                                  [=] {
                                    binned.reduce(Kokkos::RangePolicy<>(0, size),
                                                  Add<Values>{data.terms, data.cells, {}},
                                                  data.found);
                                  },
                                  [=] { return data.check(0); }});
            return contenders;
          });
}

}  // namespace Perf
