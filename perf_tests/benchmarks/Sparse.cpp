#include <ReduceX_Sparse.hpp>
#include <numeric>

// In Kokkos Kernels 3 this header does not include what it needs, so it comes after those.
#include <KokkosSparse_spmv.hpp>

#include "Outputs.hpp"
#include "support/VendorAlgebra.hpp"

namespace Perf {

namespace {

using Space = Kokkos::DefaultExecutionSpace;
using Vector = Array<Space, double>;
using Crs = KokkosSparse::CrsMatrix<double, int, Space::device_type, void, int>;

/// A square matrix and a vector for it, on the host.
struct System {
  std::vector<int> offsets{0}, columns;
  std::vector<double> values, x;

  int rows() const { return static_cast<int>(offsets.size()) - 1; }
  void end_row() { offsets.push_back(static_cast<int>(columns.size())); }

  /// Values over 20 binades.
  System& randomize() {
    const auto pattern = spread_pattern<double>(20);
    for (std::size_t k = 0; k < columns.size(); ++k) values.push_back(pattern[k % period]);
    for (std::size_t i = 0; i + 1 < offsets.size(); ++i) x.push_back(pattern[7 * i % period]);
    return *this;
  }

  /// Every row then sums to the rounding error of its last value, which no estimate can settle.
  System& cancel() {
    x.assign(x.size(), 0.1);
    for (std::size_t i = 0; i + 1 < offsets.size(); ++i) {
      const auto last = values.begin() + offsets[i + 1] - 1;
      *last = -std::accumulate(values.begin() + offsets[i], last, 0.0);
    }
    return *this;
  }

  std::vector<double> product(bool transposed) const {
    // Each result's entries, with their factors from x.
    std::vector<std::vector<std::pair<double, double>>> terms(transposed ? x.size() : 1);
    std::vector<double> y;
    const auto finish = [&](auto& pairs) {
      ReduceX::ProductAccumulator<double> sum;
      for (const auto& [a, b] : pairs) sum.add_product(a, b);
      y.push_back(sum.round());
      pairs.clear();
    };
    for (std::size_t i = 0; i < x.size(); ++i) {
      for (auto k = static_cast<std::size_t>(offsets[i]); static_cast<int>(k) < offsets[i + 1];
           ++k) {
        const auto j = static_cast<std::size_t>(columns[k]);
        terms[transposed ? j : 0].emplace_back(values[k], x[transposed ? i : j]);
      }
      if (!transposed) finish(terms[0]);
    }
    if (transposed) std::for_each(terms.begin(), terms.end(), finish);
    return y;
  }
};

System stencil(int edge) {
  System system;
  for (int row = 0; row < edge * edge * edge; ++row) {
    for (int k = 0; k < 27; ++k) {
      const int at[] = {row / edge / edge + k / 9 - 1, row / edge % edge + k / 3 % 3 - 1,
                        row % edge + k % 3 - 1};
      if (std::all_of(at, at + 3, [&](int each) { return each >= 0 && each < edge; }))
        system.columns.push_back((at[0] * edge + at[1]) * edge + at[2]);
    }
    system.end_row();
  }
  return system.randomize();
}

/// A band of five, and four full rows.
System band_with_long_rows(int rows) {
  System system;
  for (int row = 0; row < rows; ++row) {
    const int reach = row % (rows / 4) == 1 ? rows : 2;
    for (int j = std::max(0, row - reach); j <= std::min(rows - 1, row + reach); ++j)
      system.columns.push_back(j);
    system.end_row();
  }
  return system.randomize();
}

template <class T>
Array<Space, T> to_device(const std::vector<T>& values) {
  return repeat<Space>(values, values.size());
}

std::vector<Contender> products(const System& system, const char* mode) {
  const int rows = system.rows();
  const auto entries = static_cast<int>(system.values.size());
  const Crs a("A", rows, rows, entries, to_device(system.values), to_device(system.offsets),
              to_device(system.columns));
  const Vector x = to_device(system.x);
  const Vector expected = to_device(system.product(*mode == 'T'));
  const Vector y("y", x.size());
  const auto make = [&](const char* name, double allowance, const std::function<void()>& start) {
    return Contender{name,
                     [=] {
                       start();
                       Space().fence();
                     },
                     Expected<double>{y, expected, allowance}.check()};
  };
  // Products are up to 2^20.
  const double allowance = 1e-8 * rows;
  std::vector all{
      make("ReduceX", 0, [=] { ReduceX::Sparse::spmv(mode, 1.0, a, x, 0.0, y); }),
      make("KokkosSparse", allowance, [=] { KokkosSparse::spmv(mode, 1.0, a, x, 0.0, y); })};
  if (*mode == 'N')
    all.push_back(make("Views", 0, [=] {
      ReduceX::spmv(1.0, a.graph.row_map, a.graph.entries, a.values, x, 0.0, y);
    }));
  const SquareCrs raw{rows, entries, a.graph.row_map.data(), a.graph.entries.data(),
                      a.values.data()};
  if (const auto vendor = vendor_spmv(*mode == 'T', raw, x.data(), y.data()))
    all.push_back(make("cuSPARSE", allowance, vendor));
  return all;
}

}  // namespace

void add_sparse() {
  const auto add = [](const std::string& name, const std::string& size, double limit,
                      const char* mode, const std::function<System()>& make) {
    compare(title<Space>("spmv/" + name + " " + mode, size),
            {{"ReduceX", "KokkosSparse", is_gpu<Space> ? limit : 0},
             {"ReduceX", "cuSPARSE"},
             {"Views", "ReduceX"}},
            [=] { return products(make(), mode); });
  };
  add("stencil", "128^3", 1.5, "N", [] { return stencil(128); });
  add("stencil", "32^3", 0, "N", [] { return stencil(32); });
  add("stencil", "64^3", 0, "T", [] { return stencil(64); });
  add("cancelling stencil", "64^3", 0, "N", [] { return stencil(64).cancel(); });
  for (const int power : {10, 20})
    add("long rows", two_to_the(power), 0, "N", [=] { return band_with_long_rows(1 << power); });
}

}  // namespace Perf
