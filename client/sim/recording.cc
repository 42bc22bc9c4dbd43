#include "client/sim/recording.h"

#include <algorithm>
#include <fstream>
#include <future>
#include <thread>

#include "client/sim/rays.h"
#include "core/formats/camera_file.h"
#include "core/formats/csv.h"
#include "core/formats/files.h"
#include "core/formats/status.h"
#include "core/image/decode.h"

namespace bearings::sim {
namespace {

std::string ImageName(const std::filesystem::path& manifest, size_t index) {
  return absl::StrFormat("%s/%06d.jpg", manifest.stem().string(), index);
}

absl::Status WriteLens(const std::filesystem::path& path, const Renderer& renderer) {
  Lens lens = renderer.camera().lens;
  if (const auto* ideal = std::get_if<FieldOfViewLens>(&lens)) lens = Calibrate(*ideal, renderer.size());
  const auto* calibrated = std::get_if<CalibratedLens>(&lens);
  if (!calibrated) return absl::OkStatus();
  if (std::error_code error; !std::filesystem::exists(path, error)) return WriteCameraFile(path, *calibrated);
  ASSIGN_OR_RETURN(const CameraFile existing, ReadCameraFile(path));
  return existing.camera.lens == lens
             ? absl::OkStatus()
             : Invalid("%s describes another lens. Write to another folder.", path.string());
}

absl::Status WriteImages(const std::filesystem::path& manifest, const Renderer& renderer,
                         std::span<const Shot> shots, int quality) {
  const size_t threads = std::max(1u, std::thread::hardware_concurrency());
  const auto write_share = [&](size_t first) {
    for (size_t i = first; i < shots.size(); i += threads) {
      const std::filesystem::path path = manifest.parent_path() / ImageName(manifest, i);
      std::ofstream file(path, std::ios::binary);
      if (!(file << EncodeJpeg(renderer.Render(shots[i]), quality) << std::flush)) {
        return absl::ErrnoToStatus(errno, "cannot write " + path.string());
      }
    }
    return absl::OkStatus();
  };
  std::vector<std::future<absl::Status>> shares(threads);
  for (size_t i = 0; i < threads; ++i) shares[i] = std::async(std::launch::async, write_share, i);
  absl::Status status;
  for (auto& share : shares) status.Update(share.get());
  return status;
}

std::string ListShots(const std::filesystem::path& manifest, std::span<const Shot> shots,
                      const RecordingOptions& options) {
  const bool odometry = shots[0].odom_from_robot.has_value();
  const bool places = !shots[0].place.empty(), episodes = !shots[0].episode.empty();
  std::string text = absl::StrFormat("image,x,y,yaw%s%s%s\n", odometry ? ",t,odom_x,odom_y,odom_yaw" : "",
                                     places ? ",place" : "", episodes ? ",episode" : "");
  const auto add_pose = [&](const Pose2& pose) {
    absl::StrAppendFormat(&text, ",%.4f,%.4f,%.5f", pose.x, pose.y, pose.yaw);
  };
  Random random{options.seed, 3};
  for (size_t i = 0; i < shots.size(); ++i) {
    const Shot& shot = shots[i];
    text += CsvCell(ImageName(manifest, i));
    add_pose(shot.map_from_robot * Pose2{random.Normal(options.position_noise_m),
                                         random.Normal(options.position_noise_m),
                                         random.Normal(options.heading_noise_rad)});
    if (odometry) {
      absl::StrAppendFormat(&text, ",%.4f", shot.time_s);
      add_pose(shot.odom_from_robot.value());
    }
    if (places) text.append(",").append(CsvCell(shot.place));
    if (episodes) text.append(",").append(CsvCell(shot.episode));
    text += '\n';
  }
  return text;
}

}  // namespace

absl::Status WriteRecording(const std::filesystem::path& manifest, const Renderer& renderer,
                            std::span<const Shot> shots, const RecordingOptions& options) {
  if (shots.empty()) return Invalid("there is nothing to record: no planned pose is free");
  if (!manifest.has_extension()) return Invalid("%s should be named like survey.csv", manifest.string());
  const std::filesystem::path images = manifest.parent_path() / manifest.stem();
  std::error_code error;
  std::filesystem::create_directories(images, error);
  if (error) return absl::ErrnoToStatus(error.value(), "cannot make " + images.string());
  RETURN_IF_ERROR(WriteLens(manifest.parent_path() / kCameraFileName, renderer));
  RETURN_IF_ERROR(WriteImages(manifest, renderer, shots, options.jpeg_quality));
  return WriteFileAtomically(manifest, ListShots(manifest, shots, options));
}

}  // namespace bearings::sim
