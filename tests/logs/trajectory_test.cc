// A known drive is written down as other programs would, and must read back as that drive.
#include <absl/strings/str_format.h>
#include <gmock/gmock.h>

#include <Eigen/Geometry>
#include <functional>
#include <random>

#include "core/logs/survey_source.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch_folder.h"

namespace bearings {
namespace {

using Eigen::AngleAxisd, Eigen::Isometry3d, Eigen::Translation3d, Eigen::Vector3d;
using testing::Contains, testing::HasSubstr;

constexpr double kStartS = 1.7e9, kSeconds = 20, kImageStepS = 0.1;
constexpr char kMount[] = "0.2,0.05,0.6,0,0.17,0";

Isometry3d Turn(double angle_rad, const Vector3d& axis) { return Isometry3d(AngleAxisd(angle_rad, axis)); }

Isometry3d Optical(const Isometry3d& camera) {
  Isometry3d axes = Isometry3d::Identity();
  axes.linear() << 0, 0, 1, -1, 0, 0, 0, -1, 0;
  return camera * axes;
}

const Isometry3d kRobotFromOptical = Optical(Translation3d(0.2, 0.05, 0.6) * Turn(0.17, Vector3d::UnitY()));

/// Twice past a heading of 180°, on a circle.
Pose2 Circle(double t) { return {3 + 2 * std::sin(0.5 * t), -1 - 2 * std::cos(0.5 * t), WrapAngle(0.5 * t)}; }

class Trajectories : public testing::Test {
 protected:
  Trajectories() {
    std::string list;
    for (int i = 0; i * kImageStepS + 0.1 < kSeconds; ++i) {
      absl::StrAppendFormat(&list, "%.6f %d.png\n", kStartS + 0.013 + i * kImageStepS, i);
    }
    source_.images = folder_.Write("rgb.txt", list);
  }

  /// At 20 Hz, with a rocking of 0.2°. `line` gets the time, and world_from_sensor.
  std::string Lines(const std::function<std::string(double, const Isometry3d&)>& line) const {
    std::mt19937 random(1);
    std::normal_distribution rock(0.0, Radians(0.2));
    std::string text;
    for (int i = 0; i <= 20 * kSeconds; ++i) {
      const double t = i / 20.0;
      const Pose2 pose = drive_(t);
      const Isometry3d robot = Translation3d(pose.x, pose.y, 0) * Turn(pose.yaw, Vector3d::UnitZ()) *
                               Turn(rock(random), Vector3d::UnitY());
      text += line(t, world_from_map_ * robot * robot_from_sensor_);
    }
    return text;
  }

  static std::string Tum(double t, const Isometry3d& pose) {
    const Eigen::Quaterniond q(pose.linear());
    const Vector3d p = pose.translation();
    return absl::StrFormat("%.6f %f %f %f %f %f %f %f\n", kStartS + t, p.x(), p.y(), p.z(), q.x(), q.y(),
                           q.z(), q.w());
  }

  static std::string Euroc(double t, const Isometry3d& pose) {
    const Eigen::Quaterniond q(pose.linear());
    const Vector3d p = pose.translation();
    return absl::StrFormat("%.0f,%f,%f,%f,%f,%f,%f,%f,0,0,0\n", (kStartS + t) * 1e9, p.x(), p.y(), p.z(),
                           q.w(), q.x(), q.y(), q.z());
  }

  absl::StatusOr<PosedImages> Read(const std::string& trajectory, const std::string& mount = "") {
    source_.trajectory = folder_.Write("poses.txt", trajectory);
    return ReadSurvey(source_, {.mount = mount});
  }

  /// The poses are those of `offset` on the robot. With `anywhere`, the map may have been moved and turned.
  void ExpectTheDrive(const absl::StatusOr<PosedImages>& survey, const Pose2& offset = {},
                      bool anywhere = false) {
    ASSERT_TRUE(survey.ok()) << survey.status();
    const std::vector<ManifestRow>& rows = survey->manifest.rows;
    ASSERT_GE(rows.size(), 150);
    const auto truth = [&](const ManifestRow& row) { return drive_(*row.time_s - kStartS) * offset; };
    const Pose2 moved = anywhere ? truth(rows[0]) * rows[0].pose->Inverse() : Pose2{};
    for (const ManifestRow& row : rows) {
      ASSERT_LT(Distance(moved * *row.pose, truth(row)), 0.02) << row.image;
      ASSERT_LT(HeadingGap(moved * *row.pose, truth(row)), Radians(0.3)) << row.image;
    }
  }

  const ScratchFolder folder_;
  SurveySource source_;
  std::function<Pose2(double)> drive_ = Circle;
  Isometry3d world_from_map_ = Isometry3d::Identity(), robot_from_sensor_ = Isometry3d::Identity();
};

TEST_F(Trajectories, ARobotsPosesAreInterpolatedInEitherFormat) {
  ExpectTheDrive(Read("# timestamp tx ty tz qx qy qz qw\n" + Lines(Tum)));
  ExpectTheDrive(Read(Lines(Euroc)));
  EXPECT_THAT(Read(Lines(Tum))->notes,
              testing::ElementsAre("Read the trajectory as the robot's, with z up."));
}

TEST_F(Trajectories, ACamerasPosesBecomeTheRobotsThroughTheMount) {
  robot_from_sensor_ = kRobotFromOptical;
  ExpectTheDrive(Read(Lines(Tum), kMount));
  EXPECT_THAT(Read(Lines(Tum), "0.2,0.05,0.6,0,-0.17,0"), IsRefusedWith("which is 19° from the mount"));
}

TEST_F(Trajectories, WithoutAMountTheCamerasTiltIsMeasured) {
  robot_from_sensor_ = kRobotFromOptical;
  const absl::StatusOr<PosedImages> survey = Read(Lines(Tum));
  ExpectTheDrive(survey, {0.2, 0.05});
  EXPECT_NEAR(survey.value().camera.mount.value().pitch, 0.17, 0.002);
  EXPECT_THAT(survey->notes, Contains(HasSubstr("answers will be the camera's")));
}

TEST_F(Trajectories, TheWorldMayLieAnyWayUp) {
  std::mt19937 random(2);
  std::normal_distribution normal;
  for (int i = 0; i < 20; ++i) {
    world_from_map_ =
        Eigen::Quaterniond(normal(random), normal(random), normal(random), normal(random)).normalized();
    robot_from_sensor_ = i % 2 ? kRobotFromOptical : Isometry3d::Identity();
    ExpectTheDrive(Read(Lines(Tum), kMount), {}, true);
  }
}

TEST_F(Trajectories, AStraightLineInTheFirstCamerasFrameIsLaidFlat) {
  drive_ = [](double t) { return Pose2{0.8 * t}; };
  robot_from_sensor_ = kRobotFromOptical;
  world_from_map_ = kRobotFromOptical.inverse();
  const absl::StatusOr<PosedImages> survey = Read(Lines(Tum));
  ExpectTheDrive(survey, {0.2, 0.05}, true);
  EXPECT_NEAR(survey.value().camera.mount.value().pitch, 0.17, 0.002);
}

TEST_F(Trajectories, CamerasThatFaceOtherWaysNeedTheirMounts) {
  const std::pair<Isometry3d, const char*> cameras[] = {
      {Turn(kPi, Vector3d::UnitX()), "0,0,0,3.14159,0,0"},
      {Turn(kPi, Vector3d::UnitZ()), "0,0,0,0,0,3.14159"},
      {Turn(-kPi / 2, Vector3d::UnitY()), "0,0,0,0,-1.5708,0"}};
  for (const auto& [camera, mount] : cameras) {
    robot_from_sensor_ = Optical(camera);
    EXPECT_THAT(Read(Lines(Tum)), IsRefusedWith("Give the camera's --mount")) << mount;
    ExpectTheDrive(Read(Lines(Tum), mount));
  }
}

TEST_F(Trajectories, AnImusPosesGoThroughTheSensorFile) {
  const auto write_sensor = [&](const Isometry3d& body_from_optical) {
    std::ostringstream matrix;
    matrix << body_from_optical.matrix().format({Eigen::FullPrecision, 0, ",", ","});
    folder_.Write("sensor.yaml", "T_BS: {data: [" + matrix.str() +
                                     "]}\nresolution: [160, 120]\nintrinsics: [114, 114, 80, 60]\n"
                                     "distortion_coefficients: [0, 0, 0, 0]\n");
  };
  // EuRoC's IMU has x up and z ahead.
  const Isometry3d body_from_optical = Translation3d(-0.02, -0.06, 0.01) * Turn(kPi / 2, Vector3d::UnitZ());
  write_sensor(body_from_optical);
  robot_from_sensor_ = kRobotFromOptical * body_from_optical.inverse();
  ExpectTheDrive(Read(Lines(Euroc), kMount));
  ExpectTheDrive(Read(Lines(Euroc)), {0.2, 0.05});

  write_sensor(kRobotFromOptical);
  robot_from_sensor_.setIdentity();
  const absl::StatusOr<PosedImages> survey = Read(Lines(Euroc));
  ExpectTheDrive(survey);
  EXPECT_NEAR(survey.value().camera.mount.value().x, 0.2, 1e-6);
  EXPECT_NEAR(survey->camera.mount->pitch, 0.17, 1e-6);

  write_sensor(Isometry3d(Translation3d(0.3, 0, 0)));
  robot_from_sensor_ = kRobotFromOptical;
  EXPECT_THAT(Read(Lines(Tum), kMount), IsRefusedWith("could be the camera's or the body's"));
  source_.frame = TrajectoryFrame::kCamera;
  ExpectTheDrive(Read(Lines(Tum), kMount));
}

TEST_F(Trajectories, NoPoseIsMadeUpInAGapOrAJump) {
  const absl::StatusOr<PosedImages> survey = Read(Lines([](double t, const Isometry3d& pose) {
    if (t > 10 && t < 11) return absl::StrFormat("%f 0 0 0 0 0 0 0\n", kStartS + t);
    return t < 1 || (t > 5 && t < 7) ? "" : Tum(t, pose) + Tum(t, pose);
  }));
  ExpectTheDrive(survey);
  EXPECT_THAT(survey.value().notes, Contains(HasSubstr("10 before or after the trajectory, 29 in its gaps")));

  drive_ = [](double t) { return Pose2{t > 10.01 ? 1.0 : 0.0} * Circle(t); };
  EXPECT_EQ(Read(Lines(Tum)).value().manifest.rows.size(), 198);
}

TEST_F(Trajectories, ARampIsLeftOutAndAFlightIsRefused) {
  const auto tilted = [](double until_s) {
    return [=](double t, const Isometry3d& pose) {
      return Tum(t, pose * Turn(t < until_s ? 0.25 * std::cos(3 * t) : 0, Vector3d::UnitY()));
    };
  };
  const absl::StatusOr<PosedImages> survey = Read(Lines(tilted(2)));
  ExpectTheDrive(survey);
  EXPECT_THAT(survey.value().notes, Contains(HasSubstr("tilted or off the floor")));
  EXPECT_THAT(Read(Lines(tilted(20))), IsRefusedWith("not planar"));
  EXPECT_THAT(Read(Lines([](double t, const Isometry3d& pose) {
                return Tum(t, Translation3d(0, 0, t > 10 ? 3 : 0) * pose);
              })),
              IsRefusedWith("not planar"));
}

TEST_F(Trajectories, OtherConventionsAreRefusedRatherThanMisread) {
  robot_from_sensor_ = kRobotFromOptical;
  EXPECT_FALSE(Read(Lines([](double t, const Isometry3d& pose) { return Tum(t, pose.inverse()); })).ok());
  const std::string w_first = Lines([](double t, const Isometry3d& pose) {
    std::string line = Euroc(t, pose);
    std::ranges::replace(line, ',', ' ');
    return line.substr(0, line.size() - 7) + "\n";
  });
  EXPECT_FALSE(Read(w_first).ok());
  ExpectTheDrive(Read("#time x y z q_w q_x q_y q_z\n" + w_first, kMount));
  robot_from_sensor_ = kRobotFromOptical * Turn(kPi, Vector3d::UnitX());  // OpenGL's camera: y up, z behind.
  EXPECT_THAT(Read(Lines(Tum)), IsRefusedWith("cannot tell whose poses"));
  EXPECT_THAT(Read(Lines(Tum), kMount), IsRefusedWith("cannot tell whose poses"));
}

TEST_F(Trajectories, ClocksThatDoNotOverlapAreNamedAndCanBeJoined) {
  const std::string from_zero =
      Lines([](double t, const Isometry3d& pose) { return Tum(t - kStartS, pose); });
  EXPECT_THAT(Read(from_zero), IsRefusedWith("from 0.000 to 20.000 s and the images from 1700000000.013"));
  source_.time_offset_s = -kStartS;
  ExpectTheDrive(Read(from_zero));
}

TEST_F(Trajectories, AnErrorNamesTheLineAndTheCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"# nothing\n", "poses.txt has no poses"},
      {"1 0 0 0 0 1 0 0 0 0 1 0\n", "poses.txt:1: this is neither"},
      {"1,0,0,0,0,0,0,1\n", "name them in a header"},
      {"1 0 0 0 0 0 0 1\n2 0 0 0 0 0\n", "poses.txt:2: a pose needs seven"},
      {"1 0 0 0 0 0 90 1\n", "length is 90"},
      {"1 inf 0 0 0 0 0 1\n", "beyond the limit"},
      {"5 0 0 0 0 0 0 1\n2 0 0 0 0 0 0 1\n", "poses.txt:2: the time goes back by 3 s"}};
  for (const auto& [text, message] : cases) EXPECT_THAT(Read(text), IsRefusedWith(message));
  source_.images = folder_.Write("untimed.csv", "image\na.png\n");
  EXPECT_THAT(Read(Lines(Tum)), IsRefusedWith("untimed.csv:2: the image needs a time"));
}

}  // namespace
}  // namespace bearings
