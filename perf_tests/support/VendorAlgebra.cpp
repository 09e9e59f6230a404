#include "VendorAlgebra.hpp"

#include <Kokkos_Core.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cublas_v2.h>
#include <cusparse.h>
#include <memory>

namespace Perf {

namespace {

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}
void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw std::runtime_error(cusparseGetErrorString(status));
}

template <class Handle, class Destroy>
auto owned(Handle* handle, Destroy destroy) {
  return std::shared_ptr<Handle>(handle, [destroy](Handle* each) { check(destroy(each)); });
}

auto blas_handle() {
  cublasHandle_t handle = nullptr;
  check(cublasCreate(&handle));
  check(cublasSetStream(handle, Kokkos::Cuda().cuda_stream()));
  return owned(handle, cublasDestroy);
}

auto dense(const double* values, int size) {
  cusparseDnVecDescr_t vector = nullptr;
  check(cusparseCreateDnVec(&vector, size, const_cast<double*>(values), CUDA_R_64F));
  return owned(vector, cusparseDestroyDnVec);
}

}  // namespace

std::function<void(double&)> vendor_dot(const double* x, const double* y, std::size_t size) {
  return [=, handle = blas_handle()](double& result) {
    check(cublasDdot(handle.get(), static_cast<int>(size), x, 1, y, 1, &result));
  };
}

std::function<void(double&)> vendor_nrm2(const double* x, std::size_t size) {
  return [=, handle = blas_handle()](double& result) {
    check(cublasDnrm2(handle.get(), static_cast<int>(size), x, 1, &result));
  };
}

std::function<void()> vendor_gemv(bool transposed, int rows, int columns, const double* a,
                                  const double* x, double* y) {
  return [=, handle = blas_handle()] {
    const double one = 1, zero = 0;
    check(cublasDgemv(handle.get(), transposed ? CUBLAS_OP_T : CUBLAS_OP_N, rows, columns, &one, a,
                      rows, x, 1, &zero, y, 1));
  };
}

std::function<void()> vendor_spmv(bool transposed, const SquareCrs& a, const double* x, double* y) {
  cusparseHandle_t handle = nullptr;
  check(cusparseCreate(&handle));
  check(cusparseSetStream(handle, Kokkos::Cuda().cuda_stream()));
  cusparseConstSpMatDescr_t matrix = nullptr;
  check(cusparseCreateConstCsr(&matrix, a.rows, a.rows, a.entries, a.offsets, a.columns, a.values,
                               CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                               CUDA_R_64F));
  const auto call = [=, library = owned(handle, cusparseDestroy),
                     sparse = owned(matrix, cusparseDestroySpMat), from = dense(x, a.rows),
                     to = dense(y, a.rows)](auto function, auto last) {
    const double one = 1;
    const double zero = 0;
    check(function(library.get(),
                   transposed ? CUSPARSE_OPERATION_TRANSPOSE : CUSPARSE_OPERATION_NON_TRANSPOSE,
                   &one, sparse.get(), from.get(), &zero, to.get(), CUDA_R_64F,
                   CUSPARSE_SPMV_ALG_DEFAULT, last));
  };
  std::size_t bytes = 0;
  call(cusparseSpMV_bufferSize, &bytes);
  const Kokkos::View<char*> scratch("scratch", bytes);
  call(cusparseSpMV_preprocess, scratch.data());
  return [=] { call(cusparseSpMV, scratch.data()); };
}

}  // namespace Perf

#else

namespace Perf {

std::function<void(double&)> vendor_dot(const double*, const double*, std::size_t) { return {}; }
std::function<void(double&)> vendor_nrm2(const double*, std::size_t) { return {}; }
std::function<void()> vendor_gemv(bool, int, int, const double*, const double*, double*) {
  return {};
}
std::function<void()> vendor_spmv(bool, const SquareCrs&, const double*, double*) { return {}; }

}  // namespace Perf

#endif
