"""ReduceX's recipe for Spack 1.0 or later. From the root of a git checkout:

spack repo add packaging/spack/spack_repo/reducex
spack install reducex +mpi +kernels +cuda cuda_arch=90
"""

from pathlib import Path
from typing import List  # Spack also runs on Python 3.6, which has no list[str].

from spack.package import conflicts, depends_on, license, requires, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage


class Reducex(CMakePackage, CudaPackage, ROCmPackage):
    """Exact, reproducible and tunable reductions for Kokkos."""

    # The checkout that holds this file. Spack clones it, and so builds only what is committed.
    git = Path(__file__).resolve().parents[6].as_uri()

    license("Apache-2.0 WITH LLVM-exception")

    version("main", branch="main")
    version("0.2.0", branch="main", preferred=True)

    variant("mpi", default=False, description="Build ReduceX::Mpi, for exact sums across ranks")
    variant("kernels", default=False, description="Build ReduceX::Sparse, on Kokkos Kernels")

    conflicts("+cuda", when="+rocm", msg="Kokkos has one GPU back end: choose +cuda or +rocm")
    conflicts("cuda_arch=none", when="+cuda", msg="+cuda needs a GPU, such as cuda_arch=90")
    conflicts(
        "amdgpu_target=none", when="+rocm", msg="+rocm needs a GPU, such as amdgpu_target=gfx942"
    )

    depends_on("cxx", type="build")
    depends_on("cmake@3.21:", type="build")
    depends_on("nlohmann-json", type="build")
    depends_on("zlib-api")
    depends_on("mpi", when="+mpi")
    depends_on("kokkos-kernels", when="+kernels")

    # ReduceX compiles as C++, and takes its back ends from Kokkos, so the two must agree.
    depends_on("kokkos@4.5: ~cmake_lang")
    depends_on("kokkos ~cuda", when="~cuda")
    depends_on("kokkos ~rocm", when="~rocm")

    depends_on("kokkos +cuda +wrapper", when="+cuda")
    # Named here too, because an external Kokkos brings no dependencies.
    depends_on("kokkos-nvcc-wrapper", type="build", when="+cuda")
    # Kokkos 5 has no such variant: its extended lambdas are always on.
    requires("^kokkos +cuda_lambda", when="+cuda ^kokkos@:4")
    for _arch in CudaPackage.cuda_arch_values:
        _gpu = f"+cuda cuda_arch={_arch}"
        depends_on(f"kokkos {_gpu}", when=_gpu)
        depends_on(f"kokkos-kernels {_gpu}", when=f"+kernels {_gpu}")

    # Kokkos Kernels has no variants for ROCm: it follows its Kokkos, which is this one.
    for _arch in ROCmPackage.amdgpu_targets:
        _gpu = f"+rocm amdgpu_target={_arch}"
        depends_on(f"kokkos {_gpu}", when=_gpu)

    def cmake_args(self) -> List[str]:
        spec = self.spec
        args = [
            self.define("Kokkos_ROOT", spec["kokkos"].prefix),
            self.define_from_variant("ReduceX_ENABLE_MPI", "mpi"),
            self.define_from_variant("ReduceX_ENABLE_SPARSE", "kernels"),
        ]
        if spec.satisfies("+mpi"):
            args.append(self.define("MPI_CXX_COMPILER", spec["mpi"].mpicxx))
        if spec.satisfies("+kernels"):
            args.append(self.define("KokkosKernels_ROOT", spec["kokkos-kernels"].prefix))
        if spec.satisfies("+cuda"):
            args.append(self.define("CMAKE_CXX_COMPILER", self["kokkos-nvcc-wrapper"].kokkos_cxx))
        elif spec.satisfies("+rocm"):
            args.append(self.define("CMAKE_CXX_COMPILER", spec["hip"].hipcc))
        return args
