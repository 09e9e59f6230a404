#include <ReduceX/blas/Overlap.hpp>
#include <cstdint>
#include <utility>

namespace ReduceX::Impl::Blas {

namespace {

struct Column {
  std::uintptr_t first;
  std::size_t bytes, count, step;

  Column(const Footprint& all, std::size_t number)
      : first(reinterpret_cast<std::uintptr_t>(all.data) +
              number * all.column_stride * all.element_bytes),
        bytes(all.element_bytes),
        count(all.rows),
        step(all.row_stride * all.element_bytes) {}

  std::uintptr_t end() const { return first + (count - 1) * step + bytes; }

  bool meets(std::uintptr_t from, std::uintptr_t to) const {
    if (to <= first || end() <= from) return false;
    return from < first + bytes || first + ((from - first - bytes) / step + 1) * step < to;
  }
};

bool overlap(Column a, Column b) {
  if (a.end() <= b.first || b.end() <= a.first) return false;
  // With equal steps, every element of the later one lies as its first does.
  if (a.step == b.step) {
    if (b.first < a.first) std::swap(a, b);
    return a.meets(b.first, b.first + b.bytes);
  }
  if (a.count < b.count) std::swap(a, b);
  for (std::size_t i = 0; i < b.count; ++i) {
    if (a.meets(b.first + i * b.step, b.first + i * b.step + b.bytes)) return true;
  }
  return false;
}

}  // namespace

bool overlap(const Footprint& a, const Footprint& b) {
  if (a.rows == 0 || b.rows == 0 || a.columns == 0 || b.columns == 0) return false;
  if (Column(a, a.columns - 1).end() <= Column(b, 0).first ||
      Column(b, b.columns - 1).end() <= Column(a, 0).first) {
    return false;
  }
  // With equal steps between columns, every pair lies as one with a first column does.
  const bool alike = a.column_stride * a.element_bytes == b.column_stride * b.element_bytes;
  for (std::size_t i = 0; i < a.columns; ++i) {
    for (std::size_t j = 0; j < (alike && i != 0 ? 1 : b.columns); ++j) {
      if (overlap(Column(a, i), Column(b, j))) return true;
    }
  }
  return false;
}

}  // namespace ReduceX::Impl::Blas
