#include "core/logs/survey_source.h"

#include <algorithm>

#include "core/formats/camera_file.h"
#include "core/formats/image_list.h"
#include "core/formats/status.h"
#include "core/logs/trajectory.h"
#include "core/logs/trajectory_frame.h"

namespace bearings {
namespace {

namespace fs = std::filesystem;
using Eigen::Isometry3d;

/// The trajectory that comes with a list of images; empty if there is none.
fs::path FindTrajectory(const fs::path& list) {
  const fs::path folder = list.parent_path();
  std::error_code ignored;
  if (IsEurocList(list)) {
    const fs::path file = (folder / "../state_groundtruth_estimate0/data.csv").lexically_normal();
    return fs::exists(file, ignored) ? file : "";
  }
  for (const char* name : {"trajectory.txt", "groundtruth.txt"}) {
    if (fs::exists(folder / name, ignored)) return folder / name;
  }
  return {};
}

/// From the file that --camera names, or else from the list's own.
absl::StatusOr<std::optional<Isometry3d>> ReadBodyFromOptical(const CameraChoice& choice,
                                                              const fs::path& list) {
  for (const fs::path& path : {fs::path(choice.camera_file), list.parent_path() / kSensorFileName}) {
    if (std::error_code ignored; !fs::exists(path, ignored)) continue;
    ASSIGN_OR_RETURN(const CameraFile file, ReadCameraFile(path));
    if (!file.body_from_optical) continue;
    Isometry3d pose(Eigen::Matrix<double, 4, 4, Eigen::RowMajor>(file.body_from_optical->data()));
    const Eigen::Matrix3d rotation = pose.linear();
    if (!pose.matrix().allFinite() || !rotation.isUnitary(0.01) || rotation.determinant() < 0 ||
        !pose.matrix().row(3).isApprox(Eigen::RowVector4d::UnitW())) {
      return Invalid("%s: T_BS is not a rotation and a translation, row by row", path.string());
    }
    return pose;
  }
  return std::nullopt;
}

/// Returns world_from_sensor for each row, after removing the rows for which there is none.
absl::StatusOr<std::vector<Isometry3d>> KeepCovered(const Trajectory& trajectory, double offset_s,
                                                    PosedImages& survey) {
  std::vector<ManifestRow>& rows = survey.manifest.rows;
  std::vector<ManifestRow> kept;
  std::vector<Isometry3d> poses;
  int outside = 0;
  for (ManifestRow& row : rows) {
    const double time_s = *row.time_s + offset_s;
    if (const std::optional<Isometry3d> pose = trajectory.At(time_s)) {
      poses.push_back(*pose);
      kept.push_back(std::move(row));
    } else {
      outside += time_s < trajectory.start_s() || time_s > trajectory.end_s();
    }
  }
  if (outside == std::ssize(rows)) {
    return Invalid(
        "it runs from %.3f to %.3f s and the images from %.3f to %.3f s, so they are on different clocks or "
        "of "
        "different runs. --time-offset-s is added to the images' times.",
        trajectory.start_s(), trajectory.end_s(), *rows.front().time_s + offset_s,
        *rows.back().time_s + offset_s);
  }
  if (kept.empty()) return Invalid("its poses are too far apart in time to give any image one");
  if (const size_t missing = rows.size() - kept.size(); missing > 0) {
    survey.notes.push_back(
        absl::StrFormat("Left out %d of %d images for want of a pose: %d before or after the trajectory, %d "
                        "in its gaps or jumps.",
                        missing, rows.size(), outside, missing - outside));
  }
  rows = std::move(kept);
  return poses;
}

void Describe(const SensorPlacement& placement, std::vector<std::string>& notes) {
  const Eigen::Vector3d& up = placement.floor.up_in_world;
  notes.push_back(
      absl::StrFormat("Read the trajectory as the %s's, %s.", Name(placement.frame),
                      placement.floor.IsWorldLevel()
                          ? "with z up"
                          : absl::StrFormat("and laid it flat: up is (%.3f, %.3f, %.3f) in its world", up.x(),
                                            up.y(), up.z())));
  if (placement.at_camera) {
    const Mount mount = placement.mount.value_or(Mount{});
    notes.push_back(absl::StrFormat(
        "With no --mount, answers will be the camera's position and heading, as if its mount were "
        "0,0,0,%.4f,%.4f,0. Give the real one if robots will send odometry.",
        mount.roll, mount.pitch));
  }
  if (!placement.drives_ahead) {
    notes.emplace_back(
        "The robot mostly drives sideways or backwards. If it did not, the frame or the mount is wrong.");
  }
}

absl::Status AddPoses(const Trajectory& trajectory, double offset_s, const SensorHints& hints,
                      PosedImages& survey) {
  ASSIGN_OR_RETURN(const std::vector<Isometry3d> poses, KeepCovered(trajectory, offset_s, survey));
  ASSIGN_OR_RETURN(const SensorPlacement placement, PlaceSensor(poses, hints));
  Describe(placement, survey.notes);
  survey.camera.mount = placement.mount;
  survey.manifest.has_headings = true;
  std::vector<ManifestRow>& rows = survey.manifest.rows;
  const Isometry3d sensor_from_robot = placement.robot_from_sensor.inverse();
  for (size_t i = 0; i < rows.size(); ++i) {
    rows[i].pose.reset();
    if (placement.floor.Holds(poses[i])) rows[i].pose = placement.floor.Flatten(poses[i] * sensor_from_robot);
  }
  if (const size_t off = std::erase_if(rows, [](const ManifestRow& row) { return !row.pose; })) {
    survey.notes.push_back(
        absl::StrFormat("Left out %d images that were taken tilted or off the floor.", off));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<PosedImages> ReadSurvey(const SurveySource& source, const CameraChoice& camera) {
  PosedImages survey;
  ASSIGN_OR_RETURN(survey.manifest, ReadImageList(source.images));
  const Manifest& list = survey.manifest;
  ASSIGN_OR_RETURN(survey.camera, ResolveCamera(camera, list.path));
  const bool has_poses = std::ranges::any_of(list.rows, [](const auto& row) { return row.pose.has_value(); });
  if (has_poses && source.trajectory.empty()) {
    if (!source.frame && source.time_offset_s == 0) return survey;
    return Invalid("%s has its own poses, and --trajectory-frame and --time-offset-s are for a --trajectory",
                   list.path.string());
  }

  const fs::path path = source.trajectory.empty() ? FindTrajectory(list.path) : source.trajectory;
  if (path.empty()) {
    return Invalid("%s: a survey needs x and y for every image, or a --trajectory", list.path.string());
  }
  for (const ManifestRow& row : list.rows) {
    if (!row.time_s) {
      return Invalid("%s:%d: the image needs a time, t, to get its pose from %s", list.path.string(),
                     row.line, path.string());
    }
  }
  ASSIGN_OR_RETURN(const Trajectory trajectory, Trajectory::Read(path));
  SensorHints hints{source.frame, survey.camera.mount};
  ASSIGN_OR_RETURN(hints.body_from_optical, ReadBodyFromOptical(camera, list.path));
  if (!hints.frame && source.trajectory.empty() && IsEurocList(list.path))
    hints.frame = TrajectoryFrame::kBody;
  RETURN_IF_ERROR(WithContext(AddPoses(trajectory, source.time_offset_s, hints, survey), path.string()));
  return survey;
}

}  // namespace bearings
