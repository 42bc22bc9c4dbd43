#include "core/formats/camera_file.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <vector>

#include "core/formats/files.h"
#include "core/formats/status.h"

namespace bearings {
namespace {

constexpr size_t kMaxCameraFileBytes = 1 << 20;

struct DistortionModel {
  const char* name;
  CalibratedLens::Distortion distortion;
  int coefficients;
};

constexpr DistortionModel kModels[] = {
    {"plumb_bob", CalibratedLens::Distortion::kPlumbBob, 5},
    {"rational_polynomial", CalibratedLens::Distortion::kRationalPolynomial, 8},
    {"equidistant", CalibratedLens::Distortion::kEquidistant, 4},
};

template <typename T>
absl::StatusOr<T> Field(const YAML::Node& file, const char* name, const char* kind) {
  const YAML::Node field = file[name];
  if (!field) return Invalid("%s is missing", name);
  try {
    return (field.IsMap() ? field["data"] : field).as<T>();
  } catch (const YAML::Exception&) {
    return Invalid("line %d: %s must be %s", field.Mark().line + 1, name, kind);
  }
}

absl::Status ReadDistortion(const YAML::Node& file, CalibratedLens& lens) {
  // Files from before ROS had several models name none.
  auto name = file["distortion_model"].as<std::string>("plumb_bob");
  if (name == "radial-tangential" || name == "radtan") name = "plumb_bob";  // EuRoC's and Kalibr's names.
  const auto* model = std::ranges::find_if(kModels, [&](const auto& known) { return name == known.name; });
  if (model == std::end(kModels)) {
    return Invalid("distortion_model is '%s', not plumb_bob, rational_polynomial or equidistant", name);
  }
  ASSIGN_OR_RETURN(auto values, Field<std::vector<double>>(file, "distortion_coefficients", "numbers"));
  while (!values.empty() && values.back() == 0) values.pop_back();
  if (std::ssize(values) > model->coefficients) {
    return Invalid("distortion_coefficients has %d values, but %s takes %d", values.size(), name,
                   model->coefficients);
  }
  lens.distortion = model->distortion;
  std::ranges::copy(values, lens.coefficients.begin());
  return absl::OkStatus();
}

absl::StatusOr<CalibratedLens> ParseRosLens(const YAML::Node& file) {
  CalibratedLens lens;
  ASSIGN_OR_RETURN(lens.size.width, Field<int>(file, "image_width", "a whole number"));
  ASSIGN_OR_RETURN(lens.size.height, Field<int>(file, "image_height", "a whole number"));
  ASSIGN_OR_RETURN(const auto k, Field<std::vector<double>>(file, "camera_matrix", "nine numbers"));
  if (k.size() != 9 || k[1] != 0 || k[3] != 0 || k[6] != 0 || k[7] != 0 || k[8] != 1) {
    return Invalid("camera_matrix must be [fx, 0, cx, 0, fy, cy, 0, 0, 1]");
  }
  lens.fx = k[0];
  lens.cx = k[2];
  lens.fy = k[4];
  lens.cy = k[5];
  RETURN_IF_ERROR(ReadDistortion(file, lens));
  return lens;
}

absl::StatusOr<CalibratedLens> ParseEurocLens(const YAML::Node& file) {
  if (const auto model = file["camera_model"].as<std::string>("pinhole"); model != "pinhole") {
    return Invalid("camera_model is '%s', not pinhole", model);
  }
  ASSIGN_OR_RETURN(const auto size, Field<std::array<int, 2>>(file, "resolution", "two whole numbers"));
  ASSIGN_OR_RETURN(const auto k, Field<std::array<double, 4>>(file, "intrinsics", "four numbers"));
  CalibratedLens lens{{size[0], size[1]}, k[0], k[1], k[2], k[3]};
  RETURN_IF_ERROR(ReadDistortion(file, lens));
  return lens;
}

absl::StatusOr<std::optional<Mount>> ParseMount(const YAML::Node& file) {
  if (!file["mount"]) return std::nullopt;
  ASSIGN_OR_RETURN(const auto n, Field<std::array<double, 6>>(file, "mount", "[x, y, z, roll, pitch, yaw]"));
  return Mount{n[0], n[1], n[2], n[3], n[4], n[5]};
}

absl::StatusOr<CameraFile> ParseCamera(const YAML::Node& file) {
  CameraFile result;
  Camera& camera = result.camera;
  ASSIGN_OR_RETURN(camera.mount, ParseMount(file));
  if (!camera.mount || file.size() > 1) {
    ASSIGN_OR_RETURN(camera.lens, file["intrinsics"] ? ParseEurocLens(file) : ParseRosLens(file));
  }
  if (file["T_BS"]) {
    ASSIGN_OR_RETURN(result.body_from_optical, Field<std::array<double, 16>>(file, "T_BS", "16 numbers"));
  }
  RETURN_IF_ERROR(Validate(camera));
  return result;
}

template <typename T>
absl::StatusOr<T> Parse(const std::filesystem::path& path, const std::string& text,
                        absl::StatusOr<T> (*parse)(const YAML::Node&)) try {
  const YAML::Node file = YAML::Load(text);
  absl::StatusOr<T> result = file.IsMap() ? parse(file) : Invalid("it is not a ROS camera_info file");
  RETURN_IF_ERROR(WithContext(result.status(), path.string()));
  return result;
} catch (const YAML::Exception& error) {
  return Invalid("%s: line %d: %s", path.string(), error.mark.line + 1, error.msg);
}

YAML::Node Matrix(int rows, const std::vector<double>& values) {
  YAML::Node matrix;
  matrix["rows"] = rows;
  matrix["cols"] = values.size() / rows;
  matrix["data"] = values;
  matrix["data"].SetStyle(YAML::EmitterStyle::Flow);
  return matrix;
}

}  // namespace

absl::StatusOr<CameraFile> ReadCameraFile(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const std::string text, ReadFile(path, kMaxCameraFileBytes));
  return Parse(path, text, ParseCamera);
}

absl::StatusOr<std::optional<Mount>> ReadMount(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const std::string text, ReadFile(path, kMaxCameraFileBytes));
  if (text.find("mount") == std::string::npos) return std::nullopt;
  return Parse(path, text, ParseMount);
}

absl::Status WriteCameraFile(const std::filesystem::path& path, const CalibratedLens& lens) {
  const auto* model = std::ranges::find(kModels, lens.distortion, &DistortionModel::distortion);
  YAML::Node file;
  file["image_width"] = lens.size.width;
  file["image_height"] = lens.size.height;
  file["camera_name"] = "camera";
  file["camera_matrix"] = Matrix(3, {lens.fx, 0, lens.cx, 0, lens.fy, lens.cy, 0, 0, 1});
  file["distortion_model"] = model->name;
  file["distortion_coefficients"] =
      Matrix(1, {lens.coefficients.begin(), lens.coefficients.begin() + model->coefficients});
  file["rectification_matrix"] = Matrix(3, {1, 0, 0, 0, 1, 0, 0, 0, 1});
  file["projection_matrix"] = Matrix(3, {lens.fx, 0, lens.cx, 0, 0, lens.fy, lens.cy, 0, 0, 0, 1, 0});
  return WriteFileAtomically(path, YAML::Dump(file) + "\n");
}

}  // namespace bearings
