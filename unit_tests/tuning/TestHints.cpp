#include <ReduceX/tuning/Hints.hpp>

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
