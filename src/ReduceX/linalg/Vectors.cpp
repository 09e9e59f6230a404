#include <ReduceX/Errors.hpp>
#include <ReduceX/linalg/Vectors.hpp>
#include <cstdint>
#include <utility>

namespace ReduceX::Impl {

namespace {

struct Column {
  std::uintptr_t first;
  std::size_t bytes, count, step;

  Column(const Vectors& all, std::size_t number)
      : first(reinterpret_cast<std::uintptr_t>(all.column<char>(number))),
        bytes(all.element_bytes),
        count(all.rows),
        step((all.rows > 1 ? all.row_stride : 1) * all.element_bytes) {}  // A lone one may be 0.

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

void check_line(const char* function, const char* name, const Vectors& line) {
  if (line.rows != 0 && line.data == nullptr)
    refuse(function, "the View of the ", name, " is not allocated");
  if (line.rows > 1 && line.row_stride == 0)
    refuse(function, "the View of the ", name, " has a stride of 0");
}

}  // namespace

bool is_transposed(const char* function, const char* mode, bool is_dense) {
  const std::string text = mode != nullptr ? mode : "";
  const std::size_t letter = std::string_view(is_dense ? "NnTtCc" : "NCTH").find(text[0]);
  if (letter != std::string_view::npos) return letter > 1;
  refuse(function, "the mode is \"", text, "\"; it must begin with N or T, or ",
         is_dense ? "C for T" : "C or H for the same");
}

bool overlap(const Vectors& a, const Vectors& b) {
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

void check_arguments(const char* function, const Vectors& result, const Vectors& x,
                     const Vectors& y) {
  const std::size_t results = result.rows;
  if (x.rows != y.rows || (x.columns != y.columns && x.columns != 1 && y.columns != 1))
    refuse(function, "the extents do not match: x is ", x.extents(), " and y is ", y.extents());
  const std::size_t columns = x.columns == 1 ? y.columns : x.columns;
  if (results != columns) {
    refuse(function, "the extents do not match: the input has ", columns,
           " columns, and the result's extent is ", results);
  }
  if (results != 0 && result.data == nullptr) refuse(function, "the result View is not allocated");
  // One result is written after all is read; several are not.
  if (results > 1 && (overlap(result, x) || overlap(result, y)))
    refuse(function, "the result View overlaps the input");
}

void check_prefix_views(const char* function, const Vectors& in, const Vectors& out) {
  if (in.rows != out.rows) {
    refuse(function, "the lengths differ: the input has ", in.rows, " elements, and the output ",
           out.rows);
  }
  check_line(function, "input", in);
  check_line(function, "output", out);
  const bool same = in.data == out.data && (in.row_stride == out.row_stride || in.rows == 1);
  if (!same && overlap(in, out))
    refuse(function, "the input and the output partly overlap; they must be the same or apart");
}

void check_segment_views(const char* function, const Vectors& offsets, const Vectors& terms,
                         const Vectors& sums) {
  if (offsets.rows != sums.rows + 1 && offsets.rows + sums.rows != 0) {
    refuse(function, "the lengths do not match: ", sums.rows, " sums need ", sums.rows + 1,
           " offsets, and there are ", offsets.rows);
  }
  check_line(function, "offsets", offsets);
  check_line(function, "terms", terms);
  check_line(function, "sums", sums);
  if (overlap(sums, terms)) refuse(function, "the sums overlap the terms");
  if (overlap(sums, offsets)) refuse(function, "the sums overlap the offsets");
}

void check_sparse_views(const char* function, const Vectors& row_map, const Vectors& columns,
                        const Vectors& values, const Vectors& y) {
  if ((row_map.rows != y.rows + 1 && row_map.rows + y.rows != 0) || columns.rows != values.rows) {
    refuse(function, "the lengths do not match: y has ", y.rows, " rows and the row map ",
           row_map.rows, " offsets, which must be one more; there are ", columns.rows,
           " columns for ", values.rows, " values");
  }
  for (const auto& [name, line] :
       {std::pair{"row map", row_map}, {"columns", columns}, {"values", values}}) {
    check_line(function, name, line);
    if (line.rows > 1 && line.row_stride != 1)
      refuse(function, "the View of the ", name, " is not contiguous");
    if (overlap(line, y)) refuse(function, "y overlaps the ", name);
  }
}

}  // namespace ReduceX::Impl
