#include <gtest/gtest.h>
#include <ReduceX/linalg/Vectors.hpp>
#include <bitset>
#include <random>

namespace {

using namespace ReduceX::Impl;

TEST(Overlap, AgreesWithMarkingEveryByte) {
  const char memory[2048] = {};
  std::mt19937 random(1);
  const auto some = [&](std::bitset<sizeof memory>& marks) {
    const std::size_t first = random() % 40 * 4;
    Elements made{memory + first, 4U << random() % 3, {static_cast<unsigned>(random() % 5)}};
    for (unsigned d = 0; d < made.shape.rank; ++d)
      made.shape.extent[d] = (random() % 16 + 3) / 4 % 5, made.shape.stride[d] = random() % 10;
    for (std::size_t k = 0; k < made.shape.size() * made.element_bytes; ++k)
      marks.set(first + made.shape.offset(k / made.element_bytes) * made.element_bytes +
                k % made.element_bytes);
    return made;
  };
  for (int turn = 0; turn < 50000; ++turn) {
    std::bitset<sizeof memory> left, right;
    const Elements a = some(left), b = some(right);
    ASSERT_EQ(overlap(a, b), (left & right).any()) << turn;
  }
}

}  // namespace
