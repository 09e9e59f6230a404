// Sums along axes of a field of [outer][kept][inner], and gemv.

#include "Outputs.hpp"
#include "support/VendorAlgebra.hpp"

namespace Perf {

namespace {

using Space = Kokkos::DefaultExecutionSpace;
using Vector = Array<Space, double>;
using Team = Kokkos::TeamPolicy<Space>::member_type;
using ReduceX::Axes;

struct Field {
  Kokkos::View<const double***, Kokkos::LayoutRight> x;
  Vector terms, sums;

  /// The terms of each sum are one column of the shape.
  Field(Shape shape, int outer, int kept, int inner) : sums("sums", kept) {
    const std::size_t length = std::size_t(outer) * std::size_t(inner);
    const auto pattern = shaped_pattern<double>(shape, length);
    const Vector columns = repeat<Space>(pattern, pattern.size()),
                 all("terms", length * sums.size());
    fill(all, columns, length, std::size_t(inner));
    x = decltype(x)((terms = all).data(), outer, kept, inner);
  }
  static void fill(const Vector& all, const Vector& columns, std::size_t length,
                   std::size_t inner) {
    Kokkos::parallel_for(
        all.size(), KOKKOS_LAMBDA(std::size_t i) {
          const std::size_t kept = all.size() / length;
          all(i) = columns((i / inner % kept * length + i / inner / kept * inner + i % inner) %
                           columns.size());
        });
  }

  KOKKOS_FUNCTION int length() const { return x.extent_int(0) * x.extent_int(2); }
  KOKKOS_FUNCTION double term(int k, int r) const {
    return x(r / x.extent_int(2), k, r % x.extent_int(2));
  }
  KOKKOS_FUNCTION void operator()(int o, int k, int i, double& sum) const { sum += x(o, k, i); }
};

struct ByTeams : Field {
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, length()),
        [&](int r, double& sum) { sum += term(team.league_rank(), r); }, sums(team.league_rank()));
  }
};

/// A flat exact sum for each result would take minutes, so short ones get a thread and a Checker.
struct Reference : Field {
  int only = 0;
  KOKKOS_FUNCTION void operator()(int r, double& sum) const { sum += term(only, r); }
  KOKKOS_FUNCTION void operator()(int k) const {
    Checker<double> sum;
    for (int r = 0; r < length(); ++r) sum += term(k, r);
    sums(k) = sum.round();
  }
};

Vector expected_of(const Field& field) {
  Reference reference{field};
  reference.sums = Vector("expected", field.sums.size());
  if (field.length() <= 4096) Kokkos::parallel_for(field.sums.size(), reference);
  for (; field.length() > 4096 && reference.only < field.sums.extent_int(0); ++reference.only)
    Kokkos::parallel_reduce(
        field.length(), reference,
        ReduceX::ExactSum<double, Space>(Kokkos::subview(reference.sums, reference.only)));
  return reference.sums;
}

void add_field(Shape shape, int outer, int kept, int inner) {
  const bool is_small = std::int64_t{outer} * kept * inner < 1 << 22;
  const char* const baseline = is_small ? "teams" : "pass";
  const double limit = !is_real(shape) ? 0 : is_small ? 1 : is_gpu<Space> ? 1.25 : 2;
  compare(
      title<Space>(
          "axes/" + data_name<double>(shape),
          std::to_string(outer) + "x" + std::to_string(kept) + "x" + std::to_string(inner)),
      {{"view", baseline, limit}, {"functor", baseline, limit}, {"ordinary", baseline, limit}},
      [=] {
        const Field field(shape, outer, kept, inner);
        const Vector expected = expected_of(field);
        const auto within = [=](double allowance) {
          return Expected<double>{field.sums, expected, allowance}.check();
        };
        const double allowance = shape >= Shape::whole ? 1e300 : 1e-13 * field.length();
        const Kokkos::MDRangePolicy<Space,
                                    Kokkos::Rank<3, Kokkos::Iterate::Right, Kokkos::Iterate::Right>>
            box({0, 0, 0}, {outer, kept, inner});
        std::vector<Contender> all{
            {"view", [=] { ReduceX::sum_axes(field.x, Axes<0, 2>{}, field.sums), Space().fence(); },
             within(0)},
            {"functor",
             [=] {
               ReduceX::reduce_axes<ReduceX::ExactSum<double>>(box, Axes<0, 2>{}, field,
                                                               field.sums),
                   Space().fence();
             },
             within(0)},
            {"ordinary",
             [=] {
               ReduceX::reduce_axes<Kokkos::Sum<double>>(box, Axes<0, 2>{}, field, field.sums),
                   Space().fence();
             },
             within(allowance)}};
        const auto pass = [=](double& sum) {
          Kokkos::parallel_reduce(ReduceX::tune(Kokkos::RangePolicy<Space>(0, field.terms.size()),
                                                ReduceX::Wait::stream),
                                  AddTerms<Space, double>{field.terms}, sum);
        };
        all.push_back(is_small ? filling("teams", Kokkos::TeamPolicy<Space>(kept, Kokkos::AUTO),
                                         ByTeams{field},
                                         Expected<double>{field.sums, expected, allowance})
                               : contender("pass", ReduceX::Blas::sum(field.terms),
                                           shape >= Shape::mirror ? 1e300 : 1e-6, pass));
        return all;
      });
}

struct Products {
  Kokkos::View<double**, Kokkos::LayoutLeft> a;
  Vector x, y;
  bool transposed;

  template <class Sum>
  KOKKOS_FUNCTION void add(int k, int r, Sum& sum) const {
    sum.add_product(transposed ? a(r, k) : a(k, r), x(r));
  }
  KOKKOS_FUNCTION void operator()(int k) const {
    Checker<double, 2> sum;
    for (int r = 0; r < x.extent_int(0); ++r) add(k, r, sum);
    y(k) = sum.round();
  }
};

void add_gemv(Shape shape, int rows, int columns, bool transposed) {
  compare(
      title<Space>(std::string("gemv ") + (transposed ? "T/" : "N/") + data_name<double>(shape),
                   std::to_string(rows) + "x" + std::to_string(columns)),
      {{"exact", "cuBLAS", 1.2}, {"exact", "pass"}}, [=] {
        const int length = transposed ? rows : columns;
        const Field field(shape, transposed ? 1 : columns, transposed ? columns : rows,
                          transposed ? rows : 1);
        const Vector x = repeat<Space>(shaped_pattern<double>(Shape::tame, 128),
                                       std::size_t(length)),
                     expected("expected", field.sums.size());
        const Kokkos::View<double**, Kokkos::LayoutLeft> a(field.terms.data(), rows, columns);
        for (int k = 0; length > 8192 && k < columns; ++k)
          ReduceX::Blas::dot(Kokkos::subview(expected, k), Kokkos::subview(a, Kokkos::ALL, k), x);
        if (length <= 8192)
          Kokkos::parallel_for(expected.size(), Products{a, x, expected, transposed});
        std::vector<Contender> all{
            {"exact",
             [=] {
               ReduceX::Blas::gemv(transposed ? "T" : "N", 1, a, x, 0, field.sums), Space().fence();
             },
             Expected<double>{field.sums, expected, 0}.check()}};
        all.push_back(contender("pass", ReduceX::Blas::sum(field.terms), 1e-6, [=](double& sum) {
          Kokkos::parallel_reduce(field.terms.size(), AddTerms<Space, double>{field.terms}, sum);
        }));
        if (const auto vendor =
                vendor_gemv(transposed, rows, columns, a.data(), x.data(), field.sums.data()))
          all.push_back({"cuBLAS", [=] { vendor(), Space().fence(); },
                         Expected<double>{field.sums, expected, 1e-13 * length}.check()});
        return all;
      });
}

}  // namespace

void add_axes() {
  constexpr int extents[][3] = {{233016, 72, 1}, {1, 233016, 72}, {72, 233016, 1}, {256, 256, 256},
                                {1, 4096, 4096}, {4096, 4096, 1}, {1, 32, 524288}, {3355443, 5, 1}};
  // The cut was not tuned to these.
  constexpr int others[][3] = {{301, 199, 277}, {700, 23333, 1}, {1, 17011, 997}, {50000, 111, 3},
                               {9, 1800000, 1}, {3, 5000000, 1}, {1, 700000, 24}, {3000, 300, 18},
                               {16, 16, 16},    {48, 48, 48},    {1000, 100, 1}};
  for (const Shape shape : shapes) {
    for (const auto& [outer, kept, inner] : extents) add_field(shape, outer, kept, inner);
  }
  for (const auto& [outer, kept, inner] : others) add_field(Shape::noise, outer, kept, inner);
  for (const Shape shape : {Shape::tame, Shape::noise}) {
    for (const auto& [rows, columns] :
         {std::pair{2048, 2048}, {4096, 4096}, {131072, 32}, {524288, 32}}) {
      for (const bool transposed : {false, true}) add_gemv(shape, rows, columns, transposed);
    }
  }
}

}  // namespace Perf
