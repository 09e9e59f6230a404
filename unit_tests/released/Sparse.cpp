// ReduceX::Sparse::spmv, with each list of arguments and each mode.

#include <ReduceX_Sparse.hpp>
#if __has_include(<KokkosSparse_spmv_handle.hpp>)
#include <KokkosSparse_spmv_handle.hpp>
#define RELEASED_HAS_HANDLE
#else
#include <KokkosKernels_Controls.hpp>
#endif

#include "Check.hpp"

namespace Released {

template <class T>
void multiply() {
  namespace Sparse = ReduceX::Sparse;
  using Matrix = KokkosSparse::CrsMatrix<T, int, Space::device_type, void, int>;
  using Vector = Kokkos::View<T*, Memory>;
  constexpr T large = 0x1p60F;
  const Matrix a("a", 2, 3, 4, to_view<T>({large, 1, -large, 2}), to_view<int>({0, 3, 4}),
                 to_view<int>({0, 1, 2, 1}));
  const Vector x = to_view<T>({1, 1, 1});
  const Vector y("y", 2);
  for (const char* mode : {"N", "C", "NoTranspose", "Conjugate"}) {
    Kokkos::deep_copy(y, 10);
    Sparse::spmv(mode, 2.0, a, x, 3, y);
    CHECK(holds(y, {32, 34}));
  }
  for (const char* mode : {"T", "H", "Transpose", "Hermitian"}) {
    const Vector z("z", 3);
    Sparse::spmv(Space(), mode, T{1}, a, to_view<T>({1, 2}), T{0}, z);
    CHECK(holds(z, {large, 5, -large}));
  }
  CHECK(throws<std::invalid_argument>([&] { Sparse::spmv("X", T{1}, a, x, T{0}, y); }));

#ifdef RELEASED_HAS_HANDLE
  KokkosSparse::SPMVHandle<Space, Matrix, Vector, Vector> object;
  auto* const handle = &object;
#else
  const KokkosKernels::Experimental::Controls handle;
#endif
  Sparse::spmv(handle, "N", T{1}, a, x, T{0}, y);
  Sparse::spmv(Space(), handle, "N", T{1}, a, x, T{1}, y);
  CHECK(holds(y, {2, 4}));

  using Columns = Kokkos::View<T**, Kokkos::LayoutLeft, Memory>;
  const Vector flat = to_view<T>({1, 1, 1, 0, 3, 0});
  const Columns products("products", 2, 2);
  Sparse::spmv("N", T{1}, a, Columns(flat.data(), 3, 2), T{0}, products);
  CHECK(holds(products, {1, 2, 3, 6}));
}

}  // namespace Released

int main(int argc, char** argv) {
  using namespace Released;
  const Kokkos::ScopeGuard kokkos(argc, argv);
  multiply<float>();
  multiply<double>();
  return failures == 0 ? 0 : 1;
}
