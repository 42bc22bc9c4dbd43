#include "client/sim/robot.h"

#include <gtest/gtest.h>

#include "client/sim/layouts.h"
#include "client/sim/plans.h"

namespace bearings::sim {
namespace {

/// How far odometry is from the true motion between two shots.
Pose2 OdometryError(const Shot& from, const Shot& to) {
  const Pose2 truth = from.map_from_robot.Inverse() * to.map_from_robot;
  return truth.Inverse() * from.odom_from_robot->Inverse() * *to.odom_from_robot;
}

TEST(Robot, DrivesTheWholeTourWithoutTouchingAnything) {
  for (const Site& site : {MakeRooms({.columns = 3, .rows = 2, .seed = 1}), MakeWarehouse()}) {
    for (const double speed : {0.5, 2.0}) {
      Robot robot(site.tour, site.tour.At(0), {.speed_m_per_s = speed});
      while (robot.progress() < site.tour.length()) {
        robot.FollowTour();
        const Shot now = robot.Now();
        ASSERT_TRUE(site.IsFree(now.map_from_robot.x, now.map_from_robot.y, 0.25)) << robot.progress();
        ASSERT_LT(now.time_s, 10 * site.tour.length());
      }
    }
  }
}

TEST(Robot, OdometryIsExactUnlessItDriftsSlipsOrLags) {
  const Site site = MakeWarehouse();
  const auto error = [&](const RobotOptions& options) {
    const std::vector<Shot> shots = PlanDrive(site, 200, options);
    return Distance(OdometryError(shots.front(), shots.back()), {});
  };
  EXPECT_LT(error({.drift = 0}), 1e-9);
  EXPECT_GT(error({}), 0.01);
  EXPECT_LT(error({}), 2);
  EXPECT_GT(error({.drift = 0, .slips_per_m = 0.5}), 0.1);

  Robot late(site.tour, {}, {.drift = 0, .skew_s = 0.03});
  late.Drive({.m_per_s = 2});
  EXPECT_NEAR(late.Now().odom_from_robot->x, 0.2 - 0.06, 1e-9);
}

TEST(Robot, TurnsOnTheSpotAndDoesNotNoticeBeingCarried) {
  Robot robot(MakeRooms().tour, {3, 2, 3}, {.drift = 0});
  robot.Turn(-2);
  EXPECT_EQ(robot.Now().map_from_robot, (Pose2{3, 2, 1}));
  robot.CarryTo({9, 2, 0});
  EXPECT_EQ(robot.Now().map_from_robot, (Pose2{9, 2, 0}));
  EXPECT_EQ(robot.Now().odom_from_robot, (Pose2{0, 0, -2}));
}

TEST(Plans, AGridHasEveryHeadingAtEachFreePoint) {
  const std::vector<Shot> shots = PlanGrid(MakeRooms(), 0.5, 24, Area{2, 2, 1, 0.5});
  ASSERT_EQ(shots.size(), 3 * 2 * 24);
  EXPECT_EQ(shots.back().place, "p5");
  EXPECT_NEAR(shots.back().map_from_robot.yaw, Radians(-15), 1e-9);
}

TEST(Plans, ARouteHasNoGapsAndEndsNearItsStart) {
  const std::vector<Shot> shots = PlanRoute(MakeRooms(), 0.25);
  for (size_t i = 1; i < shots.size(); ++i) {
    EXPECT_LT(Distance(shots[i - 1].map_from_robot, shots[i].map_from_robot), 0.27);
    EXPECT_LT(HeadingGap(shots[i - 1].map_from_robot, shots[i].map_from_robot), Radians(17));
  }
  EXPECT_LT(Distance(shots.front().map_from_robot, shots.back().map_from_robot), 1);
}

}  // namespace
}  // namespace bearings::sim
