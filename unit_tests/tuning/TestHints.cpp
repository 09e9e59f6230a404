#include <ReduceX/tuning/Hints.hpp>
#include <cmath>

#include "support/Errors.hpp"

namespace {

using namespace ReduceX;
using Testing::refuses;

TEST(HintChecks, InvalidHintsNameTheirValueAndWhatIsAllowed) {
  EXPECT_TRUE(refuses([] { Occupancy::fraction(0, 2); }, {"fraction", "0/2", "(0, 1]"}));
  EXPECT_TRUE(refuses([] { Occupancy::fraction(-1, 2); }, {"-1/2"}));
  EXPECT_TRUE(refuses([] { Occupancy::fraction(3, 2); }, {"3/2"}));
  EXPECT_TRUE(refuses([] { Occupancy::fraction(1, 0); }, {"1/0"}));
  EXPECT_TRUE(refuses([] { Occupancy::blocks(0); }, {"blocks", "got 0", "allowed"}));
  EXPECT_TRUE(refuses([] { Occupancy::custom(nullptr); }, {"custom", "empty"}));
  EXPECT_TRUE(refuses([] { static_cast<void>(Occupancy::max().offset(1 << 30)); }, {"offset"}));
  EXPECT_TRUE(refuses([] { Hints().set(BlockSize{0}); }, {"BlockSize", "got 0", "positive"}));
  // NOLINTNEXTLINE(*EnumCastOutOfRange)
  EXPECT_TRUE(refuses([] { Hints().set(static_cast<Finish>(9)); }, {"Finish", "9", "last_block"}));
}

TEST(HintChecks, AShareIsTheSimplestFractionNearIt) {
  for (const auto& [share, numerator, denominator] :
       {std::tuple(0.5, 1, 2), {1.0 / 3, 1, 3}, {0.7F, 7, 10}, {1, 1, 1}}) {
    const auto rule = Occupancy::fraction(share).impl_rule();
    EXPECT_TRUE(rule.numerator == numerator && rule.denominator == denominator) << share;
  }
  EXPECT_EQ(Occupancy::fraction(1e-300).impl_rule().numerator, 1);
  for (const double share : {0.0, 50.0, std::nan("")})
    EXPECT_TRUE(refuses([&] { Occupancy::fraction(share); }, {"fraction", "(0, 1]"}));
}

TEST(HintChecks, TheLaterHintOfAKindHolds) {
  Hints later;
  later.set(Fence::device);
  Hints hints;
  Impl::set_hints(hints, Fence::block, BlockSize{64}, later);
  EXPECT_EQ(hints.fence, Fence::device);
  EXPECT_EQ(hints.block_size, 64);
  EXPECT_FALSE(hints.finish);
}

}  // namespace
