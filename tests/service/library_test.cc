// The parts of the client library that need no server.
#include <gmock/gmock.h>

#include "client/compress.h"
#include "client/outbox.h"
#include "client/pose_keeper.h"

namespace bearings::client {
namespace {

Reply Localized() {
  return {.time_s = 10,
          .odometry = Odometry{{5, 5, kPi}},
          .answer = {.state = State::kLocalized,
                     .estimate = Estimate{{1, 2, kPi / 2}, DiagonalCovariance(0, 0.1)}}};
}

TEST(CarryForward, FollowsOdometryAndTurnsDoubtInHeadingIntoDoubtSideways) {
  const CurrentPose pose = CarryForward(Localized(), 11, Odometry{{3, 5, kPi}}, {0.05, 0, 0}, 2).value();
  EXPECT_TRUE(pose.claimed);
  EXPECT_LT(Distance(pose.map_from_robot, {1, 4}), 1e-9);
  EXPECT_NEAR(pose.covariance[0], 0.2 * 0.2 + 2 * 0.05 * 0.05, 1e-9);
  EXPECT_NEAR(pose.covariance[4], 2 * 0.05 * 0.05, 1e-9);
  EXPECT_NEAR(pose.covariance[2], -2 * 0.1 * 0.1, 1e-9);
}

TEST(CarryForward, ClaimsNothingWhenTheAnswerIsOldOrOdometryIsBroken) {
  const Odometry still = *Localized().odometry;
  const auto claimed = [](double now_s, const std::optional<Odometry>& odometry) {
    return CarryForward(Localized(), now_s, odometry, {}, 2).value().claimed;
  };
  EXPECT_TRUE(claimed(11.9, still));
  EXPECT_FALSE(claimed(12.1, still));
  EXPECT_FALSE(claimed(0, still));
  EXPECT_FALSE(claimed(10.1, Odometry{still.odom_from_robot, 1}));
  EXPECT_FALSE(claimed(10.1, Odometry{}));
  EXPECT_FALSE(claimed(10.1, Odometry{{NAN, 5, kPi}}));
  EXPECT_FALSE(claimed(10.1, std::nullopt));
}

TEST(CarryForward, WithoutOdometryDoubtGrowsAndAFastRobotIsNeverClaimedFarOff) {
  Reply reply = Localized();
  reply.odometry.reset();
  const auto after = [&](double age_s) { return CarryForward(reply, 10 + age_s, {}, {}, 2).value(); };
  EXPECT_TRUE(after(0.2).claimed);
  for (int tick = 1; tick < 200; ++tick) {
    const double age_s = 0.01 * tick, driven = 2 * age_s;
    const CurrentPose pose = after(age_s);
    EXPECT_FALSE(pose.claimed && driven > 0.51) << age_s;
    EXPECT_GT(3 * std::sqrt(std::min(pose.covariance[0], pose.covariance[4])), driven);
    EXPECT_GT(pose.covariance[8], after(age_s - 0.01).covariance[8]);
  }
}

TEST(PoseKeeper, NeverRestsOnAReplyThatWasOutOfOrder) {
  Reply late = Localized();
  late.time_s = 9.5;
  late.odometry = Odometry{{6, 5, kPi}};
  late.answer.fault = FrameFault::kOutOfOrder;
  PoseKeeper keeper;
  keeper.Take(late);
  EXPECT_FALSE(keeper.At(10, Localized().odometry, {}, 2));
  keeper.Take(Localized());
  keeper.Take(late);
  const CurrentPose pose = keeper.At(10, Localized().odometry, {}, 2).value();
  EXPECT_TRUE(pose.claimed);
  EXPECT_LT(Distance(pose.map_from_robot, {1, 2}), 1e-9);
}

TEST(PoseKeeper, ClaimsNothingFromBeforeASilentRestartOfOdometry) {
  PoseKeeper keeper;
  const auto take = [&](double time_s, const Pose2& odom) {
    Reply reply = Localized();
    reply.time_s = time_s;
    reply.odometry = Odometry{odom};
    keeper.Take(reply);
  };
  const auto claimed = [&](double now_s, const Pose2& odom) {
    return keeper.At(now_s, Odometry{odom}, {}, 2).value().claimed;
  };
  take(9, {});
  EXPECT_TRUE(claimed(9.1, {}));
  take(10, {1, 0, 0});
  EXPECT_TRUE(claimed(10.4, {1.2, 0, 0}));
  EXPECT_FALSE(claimed(10.5, {}));
  EXPECT_FALSE(claimed(10.6, {0.05, 0, 0}));
  take(10.4, {1.2, 0, 0});  // It was in flight.
  EXPECT_FALSE(claimed(10.7, {0.1, 0, 0}));
  take(10.8, {0.2, 0, 0});
  EXPECT_TRUE(claimed(10.9, {0.3, 0, 0}));
}

TEST(Outbox, HasTwoFramesInFlightAndOnlyTheNewestWaiting) {
  Outbox outbox;
  std::vector<uint64_t> sent;
  const auto send = [&] {
    while (outbox.HasNext()) sent.push_back(std::get<OutgoingFrame>(outbox.TakeNext()).sequence);
  };
  for (int i = 0; i < 9; ++i) {
    outbox.Add(OutgoingFrame({.image = ImageBytes{"jpeg"}}));
    send();
  }
  EXPECT_EQ(outbox.Answered(2).value().dropped, 1);
  send();
  EXPECT_THAT(sent, ::testing::ElementsAre(1, 2, 9));
  EXPECT_EQ(outbox.Answered(9).value().dropped, 6);
}

TEST(Outbox, APriorOutlivesALinkButIsNotTrustedOnceTheRobotHasDrivenOff) {
  Outbox outbox;
  outbox.Add(Restart{Prior{.trusted = true}});
  outbox.Add(OutgoingFrame({.odometry = Odometry{}}));
  EXPECT_TRUE(std::get<Restart>(outbox.TakeNext()).prior->trusted);
  outbox.LinkLost();
  outbox.Add(OutgoingFrame({.odometry = Odometry{{1, 0, 0}}}));
  EXPECT_FALSE(std::get<Restart>(outbox.TakeNext()).prior->trusted);
}

TEST(ShrinkAndEncode, LowersTheUsualQualityToFitAFrameThatNoWholeFactorShrinksEnough) {
  std::string bytes(256 * 144, '\0');
  for (int i = 0; i < std::ssize(bytes); ++i) bytes[i] = 100 + (i % 256 / 7 * 37 + i / 256 / 7 * 59) % 53;
  const auto size_at = [&](Size asked, int quality) {
    return ShrinkAndEncode({bytes, "mono8", {256, 144}}, asked, quality).value().size();
  };
  ASSERT_GT(size_at({256, 144}, 80), 4600);
  EXPECT_LE(size_at({185, 104}, 80), 4600);
  EXPECT_EQ(size_at({185, 104}, 90), size_at({256, 144}, 90));
}

TEST(ShrinkAndEncode, GivesWhatTheServerWouldMakeOfTheRawFrame) {
  for (const auto& [encoding, depth] :
       {std::pair("mono8", 1), {"yuyv", 2}, {"rgb8", 3}, {"bgr8", 3}, {"rgba8", 4}, {"bgra8", 4}}) {
    const int stride = 128 * depth + 8;
    std::string bytes(stride * 96, '\0');
    for (int i = 0; i < std::ssize(bytes); ++i)
      bytes[i] = i / stride + i % stride / depth / 4 + 40 * (i % stride % depth);
    const ImageBytes raw{bytes, encoding, {128, 96}, stride};
    const GreyImage theirs = Decode(raw, {{32, 24}}).value().grey;
    const GreyImage ours = Decode({ShrinkAndEncode(raw, {30, 20}, 100).value()}).value().grey;
    ASSERT_EQ(ours.size, (Size{32, 24}));
    EXPECT_TRUE(std::ranges::equal(ours.pixels, theirs.pixels, [](int a, int b) {
      return std::abs(a - b) <= 2;
    })) << encoding;
    EXPECT_FALSE(ShrinkAndEncode({bytes, encoding, {128, 97}, stride}, {32, 24}, 80));
  }
}

}  // namespace
}  // namespace bearings::client
