#include <gtest/gtest.h>

#include "core/formats/camera_choice.h"
#include "core/formats/camera_file.h"
#include "core/formats/pose.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch_folder.h"

namespace bearings {
namespace {

const std::string kSize = "image_width: 640\nimage_height: 480\n";
const std::string kMatrix =
    "camera_matrix: {rows: 3, cols: 3, data: [500, 0, 320.5, 0, 501, 239, 0, 0, 1]}\n";
const std::string kDistortion =
    "distortion_model: plumb_bob\ndistortion_coefficients: {data: [-0.2, 0.1, 0, 0, 0]}\n";
const CalibratedLens kLens{
    .size = {640, 480}, .fx = 500, .fy = 501, .cx = 320.5, .cy = 239, .coefficients = {-0.2, 0.1}};

absl::StatusOr<CameraFile> Read(const std::string& text) {
  return ReadCameraFile(ScratchFolder().Write("front.yaml", text));
}

TEST(CameraFile, ReadsRosCameraInfo) {
  EXPECT_EQ(Read(kSize + kMatrix + kDistortion).value().camera, Camera{kLens});
}

TEST(CameraFile, ReadsAEurocSensorFile) {
  const CameraFile file =
      Read(
          "%YAML:1.0\nsensor_type: camera\nT_BS:\n  cols: 4\n  rows: 4\n  data: [0, -1, 0, 0.25, 1, 0, 0, "
          "0,\n"
          "         0, 0, 1, 0, 0, 0, 0, 1]\nresolution: [640, 480]\ncamera_model: pinhole\n"
          "intrinsics: [500, 501, 320.5, 239] #fu, fv, cu, cv\ndistortion_model: radial-tangential\n"
          "distortion_coefficients: [-0.2, 0.1, 0, 0]\n")
          .value();
  EXPECT_EQ(file.camera, Camera{kLens});
  EXPECT_EQ(file.body_from_optical.value()[3], 0.25);
}

TEST(CameraFile, ReadsBackWhatItWrites) {
  const ScratchFolder folder;
  CalibratedLens lens = kLens;
  lens.distortion = CalibratedLens::Distortion::kRationalPolynomial;
  lens.coefficients = {1. / 3, 2, 3, 4, 5, 6, 7, 8};
  ASSERT_TRUE(WriteCameraFile(folder.path() / "c.yaml", lens).ok());
  EXPECT_EQ(ReadCameraFile(folder.path() / "c.yaml").value().camera, Camera{lens});
}

TEST(CameraFile, NamesTheFileAndTheField) {
  EXPECT_THAT(Read(kSize + kDistortion), IsRefusedWith("front.yaml: camera_matrix is missing"));
  EXPECT_THAT(Read("image_width: wide\n"), IsRefusedWith("line 1: image_width must be a whole number"));
  EXPECT_THAT(Read("a: [1\n"), IsRefusedWith("front.yaml: line "));
  EXPECT_THAT(Read("just text"), IsRefusedWith("not a ROS camera_info file"));
  EXPECT_THAT(Read(kSize + kMatrix + "distortion_model: fov\n"), IsRefusedWith("distortion_model is 'fov'"));
  EXPECT_THAT(Read(kSize + kMatrix + "distortion_coefficients: [1, 1, 1, 1, 1, 1]\n"),
              IsRefusedWith("takes 5"));
  EXPECT_THAT(Read(kSize + "camera_matrix: [0, 0, 1, 0, 0, 1, 0, 0, 1]\n" + kDistortion),
              IsRefusedWith("fx is 0"));
}

TEST(CameraChoice, TheFileBesideTheManifestIsUsedUnlessAFlagNamesALens) {
  const ScratchFolder folder;
  const std::filesystem::path manifest = folder.path() / "survey.csv";
  EXPECT_EQ(ResolveCamera({}, manifest).value(), Camera{});
  folder.Write("camera.yaml", kSize + kMatrix + kDistortion);
  EXPECT_EQ(ResolveCamera({.mount = "0.2, 0, 0.6, 0, -0.1, 3"}, manifest).value(),
            (Camera{kLens, Mount{0.2, 0, 0.6, 0, -0.1, 3}}));
  EXPECT_EQ(ResolveCamera({.hfov_deg = 90}, manifest).value(), Camera{FieldOfViewLens{kPi / 2}});
  EXPECT_EQ(ResolveCamera({.panorama = true}, manifest).value(), Camera{PanoramaLens{}});
  EXPECT_EQ(ResolveCamera({.ring = "100,90,20,80,-45,30,180,mirrored"}, manifest).value(),
            (Camera{RingLens{{}, 100, 90, 20, 80, Radians(-45), Radians(30), kPi, true}}));
}

TEST(CameraChoice, TheFileBesideTheManifestGivesTheMountUnlessAFlagDoes) {
  const ScratchFolder folder;
  const std::filesystem::path manifest = folder.path() / "survey.csv";
  const std::string mount_line = "mount: [0.2, 0, 0.6, 0, -0.1, 3]\n";
  const Mount mount{0.2, 0, 0.6, 0, -0.1, 3};
  folder.Write("camera.yaml", kSize + kMatrix + kDistortion + mount_line);
  EXPECT_EQ(ResolveCamera({}, manifest).value(), (Camera{kLens, mount}));
  EXPECT_EQ(ResolveCamera({.mount = "0,0,1,0,0,0"}, manifest).value(), (Camera{kLens, Mount{.z = 1}}));
  folder.Write("camera.yaml", mount_line);
  EXPECT_EQ(ResolveCamera({}, manifest).value(), (Camera{UnknownLens{}, mount}));
  EXPECT_EQ(ResolveCamera({.hfov_deg = 90}, manifest).value(), (Camera{FieldOfViewLens{kPi / 2}, mount}));
  folder.Write("camera.yaml", "mount: [0.2, 0, 0.6]\n");
  EXPECT_THAT(ResolveCamera({.hfov_deg = 90}, manifest), IsRefusedWith("mount must be [x, y, z, roll"));
}

TEST(CameraChoice, RefusesWhatNoCameraHas) {
  const auto resolve = [](const CameraChoice& choice) { return ResolveCamera(choice, "/nowhere/a.csv"); };
  EXPECT_THAT(resolve({.hfov_deg = 70, .panorama = true}), IsRefusedWith("only one of"));
  EXPECT_THAT(resolve({.hfov_deg = 1.2}), IsRefusedWith("field of view is 1.2, outside 5..170 degrees"));
  EXPECT_THAT(resolve({.camera_file = "/nowhere/c.yaml"}), IsRefusedWith("/nowhere/c.yaml"));
  EXPECT_THAT(resolve({.mount = "0,0,0.6"}), IsRefusedWith("six numbers"));
  EXPECT_THAT(resolve({.mount = "0,0,0.6,0,15,0"}), IsRefusedWith("pitch is 15"));
  EXPECT_THAT(resolve({.mount = "nan,0,0,0,0,0"}), IsRefusedWith("mount x is nan"));
  EXPECT_THAT(resolve({.ring = "100,100,80,20,-45,30"}), IsRefusedWith("outer radius is 20"));
}

}  // namespace
}  // namespace bearings
