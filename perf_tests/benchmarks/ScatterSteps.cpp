// Whole steps of real codes' scatters: clear, add, and have the numbers ready.

#include <Kokkos_ScatterView.hpp>

#include "Outputs.hpp"
#include "support/Atoms.hpp"

namespace Perf {

namespace {

using Space = Kokkos::DefaultExecutionSpace;
constexpr bool on_gpu = is_gpu<Space>;
constexpr int edge = on_gpu ? 96 : 32;

// Each way to add has a `Sum`, in which a thread may gather terms whose order varies.

template <class View>
struct Atomics {
  using Sum = double;
  View view;
  template <class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(typename View::value_type term, Indices... at) const {
    Kokkos::atomic_add(&view(at...), term);
  }
};

template <class Scatter, class Own, bool TakesRows = false>
struct Accesses {
  using Sum = Own;
  Scatter scatter;
  template <class T, class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const T& term, Indices... at) const {
    scatter.access()(at...) += term;
  }
};
using Exact = ReduceX::Superaccumulator<double>;
using Rows = Accesses<ReduceX::ExactScatter<double>, Exact, true>;

/// The slow way to exact sums, which checks the fast one: integer bins with no levels.
template <class View>
struct ToBins {
  using Sum = void;
  using Reducer = ReduceX::ExactSum<typename View::value_type>;
  View view;
  const ReduceX::Bins<Reducer>& bins;
  template <class... Indices>
  KOKKOS_FUNCTION void operator()(typename View::value_type term, Indices... at) const {
    bins.add(&view(at...) - view.data(), term);
  }
};

template <class Add, std::size_t Length, class... Indices>
KOKKOS_FORCEINLINE_FUNCTION void add_row(const Add& add, const Kokkos::Array<double, Length>& row,
                                         Indices... at) {
  if constexpr (std::is_same_v<Add, Rows>) {
    add(row, at...);
  } else {
    for (std::size_t k = 0; k < Length; ++k) add(row[k], at..., k);
  }
}

template <class Work, class Add>
struct Kernel {
  Work work;
  Add add;
  KOKKOS_FUNCTION void operator()(int i) const { work(i, add); }
};

template <class Work, class View>
struct Reference {
  Work work;
  View view;
  KOKKOS_FUNCTION void operator()(int i,
                                  const ReduceX::Bins<typename ToBins<View>::Reducer>& bins) const {
    work(i, ToBins<View>{view, bins});
  }
};

/// `work(i, add)` calls `add(term, indices...)`. Plain sums may be off by the `allowance`.
template <class View, class Work, class... Option>
std::vector<Contender> steps(const View& mesh, int count, const Work& work, double allowance,
                             Option... wide) {
  using T = typename View::value_type;
  const Array<Space, T> expected("expected", mesh.span());
  ReduceX::BinnedReduction<ReduceX::ExactSum<T>>("reference", mesh.span())
      .reduce(count, Reference<Work, View>{work, mesh}, expected);
  const auto within = [=](double error) {
    return Expected<T>{Array<Space, T>(mesh.data(), mesh.span()), expected, error}.check();
  };
  const auto run = [=](const auto& add) {
    Kokkos::parallel_for(count, Kernel<Work, std::decay_t<decltype(add)>>{work, add});
  };
  const auto step = [=](const auto& add) {
    run(add);
    add.scatter.drain_into(Space(), mesh);
    Kokkos::fence();
  };
  using Numbers = Accesses<ReduceX::ExactScatter<T>, Exact>;
  const Numbers numbers{ReduceX::create_scatter_view(mesh, wide...)};
  std::vector<Contender> contenders{{"atomic_add",
                                     [=] {
                                       Kokkos::deep_copy(Space(), mesh, 0);
                                       run(Atomics<View>{mesh});
                                       Kokkos::fence();
                                     },
                                     within(allowance)},
                                    {"exact", [=] { step(numbers); }, within(0)}};
  if constexpr (View::rank == 1) {
    contenders.push_back(
        {"new", [=] { step(Numbers{ReduceX::create_scatter_view(mesh, wide...)}); }, within(0)});
  } else {
    // It has a label of its own, as a scatter's layout follows what those of its label have seen.
    const Rows rows{ReduceX::create_scatter_view(View("rows", mesh.layout()))};
    contenders.push_back({"rows", [=] { step(rows); }, within(0)});
  }
  if constexpr (!on_gpu) {
    const auto copies = Kokkos::Experimental::create_scatter_view(mesh);
    using Copies = std::decay_t<decltype(copies)>;
    contenders.push_back({"ScatterView",
                          [=, own = copies, into = mesh]() mutable {
                            Kokkos::deep_copy(Space(), mesh, 0);
                            own.reset_except(mesh);
                            run(Accesses<Copies, double>{own});
                            Kokkos::Experimental::contribute(into, own);
                            Kokkos::fence();
                          },
                          within(allowance)});
  }
  return contenders;
}

/// Unless the lists are sorted, an atom's own share must be exact too.
template <bool IsSorted>
struct HalfList {
  Atoms<Space> atoms{edge};

  HalfList() {
    const auto near = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), atoms.near);
    std::mt19937 random(4);
    for (int i = 0; i < atoms.count && !IsSorted; ++i) {
      for (unsigned k = atoms.neighbours / 2 - 1; k > 0; --k)
        std::swap(near(i, k), near(i, random() % (k + 1)));
    }
    Kokkos::deep_copy(atoms.near, near);
  }

  template <class Add>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, const Add& add) const {
    constexpr bool gathers = IsSorted || !std::is_void_v<typename Add::Sum>;
    std::conditional_t<IsSorted || !gathers, double, typename Add::Sum> a{}, b{}, c{};
    atoms.for_first(atoms.neighbours / 2, i,
                    [&](int j, double /*energy*/, double x, double y, double z) {
                      add_row(add, Kokkos::Array<double, 3>{-x, -y, -z}, j);
                      if (gathers) a += x, b += y, c += z;
                      if (!gathers) add_row(add, Kokkos::Array<double, 3>{x, y, z}, i);
                    });
    if constexpr (IsSorted) {
      add_row(add, Kokkos::Array<double, 3>{a, b, c}, i);
    } else {
      add(a, i, 0), add(b, i, 1), add(c, i, 2);
    }
  }
};

/// Each cell takes the terms of a column. On a GPU, neighbouring terms go to neighbouring cells.
struct Field {
  static constexpr int length = 16, cells = on_gpu ? 1 << 20 : 1 << 17;
  Array<Space, double> terms;

  explicit Field(const std::vector<double>& pattern) {
    std::vector<double> laid_out(std::size_t{cells} * length);
    for (std::size_t i = 0; i < laid_out.size(); ++i)
      laid_out[on_gpu ? i % length * cells + i / length : i] = pattern[i % pattern.size()];
    terms = repeat<Space>(laid_out, laid_out.size());
  }
  template <class Add>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, const Add& add) const {
    add(terms(i), on_gpu ? i % cells : i / length);
  }
};

/// Eight particles a cell, of either charge, each within two cells of its home.
template <class T>
struct CloudInCell {
  static constexpr int count = 8 * edge * edge * edge;
  Array<Space, T> position;

  CloudInCell() {
    std::mt19937_64 random(3);
    std::vector<T> at;
    for (int i = 0; i < count; ++i) {
      for (const int home : {i / 8 % edge, i / 8 / edge % edge, i / 8 / edge / edge})
        at.push_back(static_cast<T>(home + std::uniform_real_distribution(0.0, 1.999)(random)));
    }
    position = repeat<Space>(at, at.size());
  }

  template <class Add>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, const Add& add) const {
    const T at[] = {position(3 * i), position(3 * i + 1), position(3 * i + 2)};
    for (int corner = 0; corner < 8; ++corner) {
      int cell = 0;
      auto weight = static_cast<T>(i % 2 == 0 ? 1.6e-19 : -1.6e-19);
      for (int d = 2; d >= 0; --d) {
        const int low = static_cast<int>(at[d]), up = corner >> d & 1;
        weight *= up != 0 ? at[d] - T(low) : 1 - (at[d] - T(low));
        cell = cell * edge + (low + up >= edge ? low + up - edge : low + up);
      }
      add(weight, cell);
    }
  }
};

/// Rusanov's fluxes of a gas through each cell's two lower faces, added to the cells on both sides.
struct FaceFluxes {
  static constexpr int side = on_gpu ? 1024 : 256;
  using State = Kokkos::View<double** [4]>;
  State state{"state", side, side};

  FaceFluxes() {
    const auto host = Kokkos::create_mirror_view(state);
    std::mt19937_64 random(3);
    for (int k = 0; k < side * side * 4; ++k)
      host(k / 4 / side, k / 4 % side, k % 4) = (k % 4 == 0   ? 1
                                                 : k % 4 == 3 ? 3
                                                              : -0.25) +
                                                std::uniform_real_distribution(0.0, 0.5)(random);
    Kokkos::deep_copy(state, host);
  }

  /// Adds half of one side's flux, and returns its fastest wave.
  KOKKOS_FORCEINLINE_FUNCTION static double half_flux(const double (&u)[4], int axis,
                                                      double (&flux)[4]) {
    const double speed = u[1 + axis] / u[0],
                 pressure = 0.4 * (u[3] - (u[1] * u[1] + u[2] * u[2]) / (2 * u[0]));
    for (int v = 0; v < 4; ++v)
      flux[v] += (u[v] * speed + (v == 1 + axis ? pressure : v == 3 ? pressure * speed : 0)) / 2;
    return std::fabs(speed) + std::sqrt(1.4 * pressure / u[0]);
  }

  template <class Add>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int cell, const Add& add) const {
    const int i = on_gpu ? cell % side : cell / side, j = on_gpu ? cell / side : cell % side;
    for (int axis = 0; axis < 2; ++axis) {
      const int i0 = (i + side - 1 + axis) % side, j0 = (j + side - axis) % side;
      double left[4], right[4], flux[4] = {};
      for (int v = 0; v < 4; ++v) left[v] = state(i0, j0, v), right[v] = state(i, j, v);
      const double wave = std::fmax(half_flux(left, axis, flux), half_flux(right, axis, flux));
      Kokkos::Array<double, 4> in{}, out{};
      for (int v = 0; v < 4; ++v)
        in[v] = 0.01 * (flux[v] - wave * (right[v] - left[v]) / 2), out[v] = -in[v];
      add_row(add, out, i0, j0);
      add_row(add, in, i, j);
    }
  }
};

/// The targets for a number at a time, for rows, and for a new scatter each step. A CPU has one.
struct Limits {
  double exact, rows, anew, cpu;
};

void add_step(const std::string& what, int cells, Limits limits,
              const std::function<std::vector<Contender>()>& make) {
  const char* const plain = on_gpu ? "atomic_add" : "ScatterView";
  compare(title<Space>("scatter step/" + what, std::to_string(cells) + " cells"),
          {{"exact", plain, on_gpu ? limits.exact : limits.cpu},
           {"rows", plain, on_gpu ? limits.rows : limits.cpu},
           {"new", plain, on_gpu ? limits.anew : 0}},
          make);
}

template <bool IsSorted>
void add_half_lists(Limits limits) {
  constexpr int atoms = edge * edge * edge;
  add_step(IsSorted ? "sorted half lists" : "unsorted half lists", 3 * atoms, limits, [] {
    return steps(Atoms<Space>::Triples("force", atoms), atoms, HalfList<IsSorted>(), 1e-9);
  });
}

template <class T>
void add_cloud_in_cell(Limits limits) {
  constexpr int cells = edge * edge * edge;
  add_step(std::string("cloud-in-cell/") + type_name<T>, cells, limits, [] {
    return steps(Array<Space, T>("mesh", cells), CloudInCell<T>::count, CloudInCell<T>(),
                 1e-17 * std::numeric_limits<T>::epsilon());
  });
}

void add_field(Shape shape) {
  const bool cancels = shape == Shape::mirror || shape == Shape::cancels;
  add_step("16 terms a cell/" + data_name<double>(shape), Field::cells,
           {cancels ? 0. : 4., 0, 0, is_real(shape) ? 4. : 40.}, [=] {
             const auto pattern = shaped_pattern<double>(shape, Field::length);
             const Array<Space, double> mesh("field", Field::cells);
             const double allowance = 1e-13 * scale_of(pattern);
             // Where every cell of a GPU's large mesh cancels, the first step would be refused.
             return cancels ? steps(mesh, Field::cells * Field::length, Field(pattern), allowance,
                                    ReduceX::WideCells{mesh.size()})
                            : steps(mesh, Field::cells * Field::length, Field(pattern), allowance);
           });
}

}  // namespace

void add_scatter_steps() {
  constexpr int side = FaceFluxes::side;
  add_half_lists<true>({1.62, 1.62, 0, 2.5});
  add_half_lists<false>({2.4, 1.6, 0, 2.5});
  add_cloud_in_cell<double>({2.1, 0, 2.3, 2});
  add_cloud_in_cell<float>({1.6, 0, 0, 0});
  add_step("face fluxes", 4 * side * side, {0, 2, 0, 2}, [] {
    return steps(FaceFluxes::State("change", side, side), side * side, FaceFluxes(), 1e-15);
  });
  for (const Shape shape : shapes) add_field(shape);
}

}  // namespace Perf
