// Whole steps of real codes' scatters: clear, add, and have the numbers ready.

#include <Kokkos_ScatterView.hpp>

#include "Outputs.hpp"
#include "support/Atoms.hpp"

namespace Perf {

namespace {

using Space = Kokkos::DefaultExecutionSpace;
constexpr bool on_gpu = is_gpu<Space>;
constexpr int edge = on_gpu ? 96 : 32;

template <class View>
struct Atomics {
  View view;
  template <class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(typename View::value_type term, Indices... at) const {
    Kokkos::atomic_add(&view(at...), term);
  }
};

template <class Scatter>
struct Accesses {
  Scatter scatter;
  template <class T, class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(T term, Indices... at) const {
    scatter.access()(at...) += term;
  }
};

/// The slow way to exact sums, which checks the fast one: integer bins with no levels.
template <class View>
struct ToBins {
  using Exact = ReduceX::ExactSum<typename View::value_type>;
  View view;
  const ReduceX::Bins<Exact>& bins;
  template <class... Indices>
  KOKKOS_FUNCTION void operator()(typename View::value_type term, Indices... at) const {
    bins.add(&view(at...) - view.data(), term);
  }
};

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
                                  const ReduceX::Bins<typename ToBins<View>::Exact>& bins) const {
    work(i, ToBins<View>{view, bins});
  }
};

/// `work(i, add)` calls `add(term, indices...)`. Plain sums may be off by the `allowance`.
template <class View, class Work>
std::vector<Contender> steps(const View& mesh, int count, const Work& work, double allowance) {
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
  const auto scatter = ReduceX::create_scatter_view(mesh);
  std::vector<Contender> contenders{{"atomic_add",
                                     [=] {
                                       Kokkos::deep_copy(Space(), mesh, 0);
                                       run(Atomics<View>{mesh});
                                       Kokkos::fence();
                                     },
                                     within(allowance)},
                                    {"exact",
                                     [=] {
                                       run(Accesses<ReduceX::ExactScatter<T>>{scatter});
                                       scatter.drain_into(Space(), mesh);
                                       Kokkos::fence();
                                     },
                                     within(0)}};
  if constexpr (!on_gpu) {
    const auto copies = Kokkos::Experimental::create_scatter_view(mesh);
    using Copies = std::decay_t<decltype(copies)>;
    contenders.push_back({"ScatterView",
                          [=, own = copies, into = mesh]() mutable {
                            Kokkos::deep_copy(Space(), mesh, 0);
                            own.reset_except(mesh);
                            run(Accesses<Copies>{own});
                            Kokkos::Experimental::contribute(into, own);
                            Kokkos::fence();
                          },
                          within(allowance)});
  }
  return contenders;
}

struct HalfList {
  Atoms<Space> atoms;
  template <class Add>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, const Add& add) const {
    double own[3] = {};
    atoms.for_first(atoms.neighbours / 2, i,
                    [&](int j, double /*energy*/, double x, double y, double z) {
                      const double force[] = {x, y, z};
                      for (int d = 0; d < 3; ++d) own[d] += force[d], add(-force[d], j, d);
                    });
    for (int d = 0; d < 3; ++d) add(own[d], i, d);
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
      for (int v = 0; v < 4; ++v) {
        const double through = 0.01 * (flux[v] - wave * (right[v] - left[v]) / 2);
        add(-through, i0, j0, v);
        add(through, i, j, v);
      }
    }
  }
};

void add_step(const std::string& what, int cells, double limit,
              const std::function<std::vector<Contender>()>& make) {
  compare(title<Space>("scatter step/" + what, std::to_string(cells) + " cells"),
          {{"exact", "atomic_add", limit}, {"exact", "ScatterView"}}, make);
}

template <class T>
void add_cloud_in_cell(double limit) {
  constexpr int cells = edge * edge * edge;
  add_step(std::string("cloud-in-cell/") + type_name<T>, cells, limit, [] {
    return steps(Array<Space, T>("mesh", cells), CloudInCell<T>::count, CloudInCell<T>(),
                 1e-17 * std::numeric_limits<T>::epsilon());
  });
}

}  // namespace

void add_scatter_steps() {
  constexpr int atoms = edge * edge * edge, side = FaceFluxes::side;
  add_step("half-list forces", 3 * atoms, on_gpu ? 2.6 : 3, [] {
    return steps(Atoms<Space>::Triples("force", atoms), atoms, HalfList{Atoms<Space>(edge)}, 1e-9);
  });
  add_cloud_in_cell<double>(on_gpu ? 2.1 : 2.5);
  add_cloud_in_cell<float>(on_gpu ? 1.6 : 0);
  add_step("face fluxes", 4 * side * side, on_gpu ? 2.5 : 0, [] {
    return steps(FaceFluxes::State("change", side, side), side * side, FaceFluxes(), 1e-15);
  });
}

}  // namespace Perf
