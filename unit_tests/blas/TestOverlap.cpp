#include <gtest/gtest.h>
#include <ReduceX/linalg/Vectors.hpp>
#include <bitset>
#include <random>

namespace {

using ReduceX::Impl::Vectors;

TEST(Overlap, AgreesWithMarkingEveryByte) {
  const char memory[1024] = {};
  std::mt19937 random(1);
  const auto some = [&](std::bitset<sizeof memory>& marks) {
    const std::size_t first = random() % 40 * 4;
    const Vectors made{memory + first, 4U << random() % 3, random() % 5,
                       random() % 3,   random() % 7,       random() % 9};
    for (std::size_t k = 0; k < made.rows * made.columns * made.element_bytes; ++k) {
      const std::size_t element = k / made.element_bytes;
      marks.set(first + k % made.element_bytes +
                (element % made.rows * made.row_stride + element / made.rows * made.column_stride) *
                    made.element_bytes);
    }
    return made;
  };
  for (int turn = 0; turn < 50000; ++turn) {
    std::bitset<sizeof memory> left, right;
    const Vectors a = some(left);
    const Vectors b = some(right);
    ASSERT_EQ(overlap(a, b), (left & right).any()) << turn;
  }
}

}  // namespace
