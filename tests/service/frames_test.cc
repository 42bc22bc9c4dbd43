// Frames as cameras really send them.
#include "core/formats/manifest.h"
#include "proto/convert.h"
#include "tests/service/support/robots.h"

namespace bearings::testing {
namespace {

using std::string_literals::operator""s;

/// In `pixel`, each 'v' stands for the brightness.
std::string Raw(const GreyImage& image, std::string_view pixel, int padding = 0) {
  std::string bytes;
  for (int y = 0; y < image.size.height; ++y) {
    for (int x = 0; x < image.size.width; ++x) {
      for (const char part : pixel) bytes += part == 'v' ? static_cast<char>(image.Row(y)[x]) : part;
    }
    bytes.append(padding, 'p');
  }
  return bytes;
}

/// Stored upside down, with the EXIF tag that says so.
std::string UpsideDown(const std::string& jpeg) {
  GreyImage image = Decode({jpeg}).value().grey;
  std::ranges::reverse(image.pixels);
  return EncodeJpeg(image, 95).insert(
      2, "\xFF\xE1\0\x22"s + "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x03\0\0\0\0\0\0"s);
}

TEST(Frames, EveryRawLayoutGivesTheAnswerOfPlainGreyAndOthersAreRefusedByName) {
  const Server server;
  const GreyImage image = Site::Get().Render(0, {160, 120});
  const auto answer = [&](const char* encoding, std::string_view pixel, int padding) {
    return PlainRobot(server.Connect())
        .Show(Raw(image, pixel, padding), encoding, image.size, image.size.width * pixel.size() + padding);
  };
  const v1::Answer grey = answer("mono8", "v", 0);
  ASSERT_TRUE(IsRight(FromProto(grey.estimate().map_from_robot()), 0));
  for (const auto& [encoding, pixel] : {std::pair("mono8", "v"),
                                        {"rgb8", "vvv"},
                                        {"bgr8", "vvv"},
                                        {"rgba8", "vvva"},
                                        {"bgra8", "vvva"},
                                        {"yuyv", "vu"}}) {
    EXPECT_EQ(answer(encoding, pixel, 12).DebugString(), grey.DebugString()) << encoding;
  }
  EXPECT_THAT(answer("bayer_rggb8", "v", 0).fault().detail(), HasSubstr("bayer_rggb8"));
}

TEST(Frames, ABrokenJpegFailsAloneAndAWebcamsIsRead) {
  const Server server({"--max-frame-bytes", "100000"});
  PlainRobot robot(server.Connect());
  robot.Localize();
  std::string jpeg = Site::Get().Jpeg(0);
  std::string huge = jpeg;
  huge.replace(huge.find("\xFF\xC0") + 5, 4, "\x20\0\x20\0"s);
  for (const std::string& bad : {jpeg.substr(0, jpeg.size() / 2), ""s, huge, std::string(100'001, 'x')}) {
    EXPECT_EQ(robot.Show(bad).fault().kind(), v1::FAULT_KIND_UNDECODABLE);
  }
  EXPECT_THAT(robot.Show(std::string(100'001, 'x')).fault().detail(), HasSubstr("limit of 100000"));

  jpeg = Site::Get().Jpeg(robot.step + 1);
  const size_t tables = jpeg.find("\xFF\xC4");
  const v1::Answer webcam = robot.Show(jpeg.erase(tables, jpeg.find("\xFF\xDA") - tables));
  EXPECT_FALSE(webcam.has_fault());
  EXPECT_TRUE(Claims(webcam, robot.step));
}

TEST(Frames, TheReceiveLimitFollowsTheFrameLimit) {
  const Server server({"--max-frame-bytes", "100000"});
  v1::LocateRequest request;
  request.mutable_image()->set_data(std::string(3 << 20, 'x'));
  v1::LocateResponse response;
  EXPECT_THAT(server.Connect().Locate(request, &response), IsRefusedWith("larger than max"));
}

TEST(Frames, WaitingBytesAreLimitedAndGivenBack) {
  const Server server({"--max-waiting-bytes", "1000000"});
  PlainRobot robot(server.Connect());
  for (int i = 0; i < 4; ++i) EXPECT_TRUE(robot.Show(std::string(600'000, 'x')).has_fault());

  v1::LocalizeRequest frame = FrameRequest(9);
  frame.mutable_frame()->mutable_image()->set_data(std::string(1'000'001, 'x'));
  v1::LocalizeResponse answer;
  EXPECT_THAT(robot.stream.Exchange(frame, &answer), IsRefusedWith("--max-waiting-bytes"));
  v1::LocateRequest request;
  *request.mutable_image() = frame.frame().image();
  v1::LocateResponse response;
  EXPECT_THAT(server.Connect().Locate(request, &response), IsRefusedWith("--max-waiting-bytes"));
}

TEST(Frames, TrainingAndServingBothReadAnExifRotationUpright) {
  const Site& site = Site::Get();
  const ModelsFolder folder;
  std::filesystem::create_directory(folder.path() / "survey");
  const Manifest survey = ReadManifest(site / "survey.csv").value();
  for (const ManifestRow& row : survey.rows) folder.Write(row.image, UpsideDown(site.Contents(row.image)));
  const Words train = {"train",      folder.Write("survey.csv", site.Contents("survey.csv")),
                       "--hfov-deg", "70",
                       "--out",      folder.path() / "site.model"};
  ASSERT_EQ(RunToEnd(kServer + train).exit_code, 0);

  const Server server({}, &folder);
  PlainRobot robot(server.Connect());
  robot.Localize();
  EXPECT_EQ(robot.Show(UpsideDown(site.Jpeg(robot.step + 1))).reason(), v1::REASON_MATCHED);
}

TEST(Frames, AnotherShapeIsRefusedWithBothSizesAndAnotherSizeWorks) {
  const Server server;
  PlainRobot robot(server.Connect());
  robot.Localize();
  const v1::Fault fault = robot.Show(EncodeJpeg(Site::Get().Render(0, {160, 90}), 90)).fault();
  EXPECT_EQ(fault.kind(), v1::FAULT_KIND_WRONG_SHAPE);
  EXPECT_THAT(fault.detail(), ::testing::AllOf(HasSubstr("160x90"), HasSubstr("160x120")));
  EXPECT_EQ(robot.Show(EncodeJpeg(Site::Get().Render(robot.step + 1, {320, 240}), 90)).reason(),
            v1::REASON_MATCHED);
}

TEST(Frames, ARawColourFrameOf1080pWorks) {
  const Server server;
  v1::OpenSession open = Opening();
  ToProto(Camera{FieldOfViewLens{Radians(70.1)}}, open.mutable_setup()->mutable_cameras(0));
  PlainRobot robot(server.Connect(), open);
  const v1::Answer answer = robot.Show(Raw(Site::Get().Render(0, {1920, 1080}), "vvv"), "bgr8", {1920, 1080});
  EXPECT_FALSE(answer.has_fault());
  EXPECT_TRUE(IsRight(FromProto(answer.estimate().map_from_robot()), 0));
}

TEST(Frames, AModelWithGeometryMustBeToldTheCamera) {
  const Server server;
  v1::OpenSession open = Opening();
  open.mutable_setup()->clear_cameras();
  EXPECT_THAT(PlainRobot(server.Connect(), open).status, IsRefusedWith("as_in_survey"));
}

}  // namespace
}  // namespace bearings::testing
