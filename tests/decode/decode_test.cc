#include "core/image/decode.h"

#include <gtest/gtest.h>
#include <spng.h>
#include <turbojpeg.h>

#include <cmath>

#include "tests/support/refusal.h"

namespace bearings {
namespace {

using namespace std::string_literals;

/// Smooth, so that JPEG keeps it, and like none of its mirror images.
GreyImage Picture(Size size = {64, 48}) {
  GreyImage image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      image.Row(y)[x] = 30 + 130.0 * x / size.width + 60.0 * y / size.height +
                        20 * std::sin(9.0 * x * y / image.pixels.size());
    }
  }
  return image;
}

int LargestGap(const GreyImage& a, const GreyImage& b) {
  if (a.size != b.size) return 255;
  int gap = 0;
  for (size_t i = 0; i < a.pixels.size(); ++i) gap = std::max(gap, std::abs(a.pixels[i] - b.pixels[i]));
  return gap;
}

GreyImage PlainBoxFilter(const GreyImage& image, int factor) {
  GreyImage small({image.size.width / factor, image.size.height / factor});
  for (int y = 0; y < small.size.height; ++y) {
    for (int x = 0; x < small.size.width; ++x) {
      int sum = 0;
      for (int i = 0; i < factor * factor; ++i)
        sum += image.Row(y * factor + i / factor)[x * factor + i % factor];
      small.Row(y)[x] = std::lround(static_cast<double>(sum) / (factor * factor));
    }
  }
  return small;
}

/// A letter of `pixel` for each byte: 'v' for the grey value, any other for filling.
std::string Raw(const GreyImage& image, std::string_view pixel, int padding = 0) {
  std::string bytes;
  for (int y = 0; y < image.size.height; ++y) {
    for (int x = 0; x < image.size.width; ++x) {
      for (const char letter : pixel) bytes += letter == 'v' ? static_cast<char>(image.Row(y)[x]) : letter;
    }
    bytes.append(padding, '!');
  }
  return bytes;
}

std::string ExifTiff(char orientation) {
  return "MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s + orientation + "\0\0\0\0\0\0"s;
}

std::string Png(const GreyImage& image, spng_ihdr header, std::string_view pixel, std::string exif = "") {
  header.width = image.size.width;
  header.height = image.size.height;
  const std::string raw = Raw(image, pixel);
  spng_ctx* png = spng_ctx_new(SPNG_CTX_ENCODER);
  spng_set_option(png, SPNG_ENCODE_TO_BUFFER, 1);
  spng_set_ihdr(png, &header);
  spng_exif chunk{exif.size(), exif.data()};
  if (!exif.empty()) spng_set_exif(png, &chunk);
  int error = spng_encode_image(png, raw.data(), raw.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
  EXPECT_EQ(error, 0);
  size_t size = 0;
  void* buffer = spng_get_png_buffer(png, &size, &error);
  std::string bytes(static_cast<char*>(buffer), size);
  free(buffer);
  spng_ctx_free(png);
  return bytes;
}

TEST(Decode, EveryRawLayoutGivesTheSameGreyWithOrWithoutPadding) {
  const GreyImage picture = Picture({96, 48});
  const std::pair<const char*, std::string_view> layouts[] = {
      {"mono8", "v"}, {"rgb8", "vvv"}, {"bgr8", "vvv"}, {"rgba8", "vvva"}, {"bgra8", "vvva"}, {"yuyv", "vu"}};
  for (const auto& [name, pixel] : layouts) {
    for (const int factor : {1, 2, 3}) {
      const std::string bytes = Raw(picture, pixel, 5);
      const DecodedImage decoded =
          Decode({bytes, name, picture.size, static_cast<int>(96 * pixel.size() + 5)},
                 {.at_least = {96 / factor, 16}})
              .value();
      EXPECT_EQ(decoded.full_size, picture.size);
      EXPECT_EQ(LargestGap(decoded.grey, PlainBoxFilter(picture, factor)), 0) << name << " / " << factor;
    }
  }
}

TEST(Decode, RedAndBlueAreWeighedAsInJpeg) {
  const std::string first_channel = Raw(Picture(), "\xFF\0\0"s);
  EXPECT_EQ(Decode({first_channel, "rgb8", {64, 48}}).value().grey.pixels[0], 77);
  EXPECT_EQ(Decode({first_channel, "bgr8", {64, 48}}).value().grey.pixels[0], 29);
}

TEST(Decode, ARaw1080pFrameShrinksAsItIsConverted) {
  const GreyImage picture = Picture({1920, 1080});
  const std::string bytes = Raw(picture, "vvv");
  const DecodedImage decoded = Decode({bytes, "bgr8", picture.size}, {.at_least = {160, 80}}).value();
  EXPECT_EQ(LargestGap(decoded.grey, PlainBoxFilter(picture, 12)), 0);
}

TEST(Decode, RefusesRawBytesThatDoNotFitTheirDescription) {
  const std::string bytes = Raw(Picture(), "vvv");
  EXPECT_THAT(Decode({bytes, "bayer_rggb8", {64, 48}}), IsRefusedWith("'bayer_rggb8'"));
  EXPECT_THAT(Decode({bytes, "rgba8", {64, 48}}), IsRefusedWith("has 9216 bytes"));
  EXPECT_THAT(Decode({bytes, "mono8", {64, 48}}), IsRefusedWith("takes 3072"));
  EXPECT_THAT(Decode({bytes, "rgb8", {64, 48}, -192}), IsRefusedWith("stride is -192"));
  EXPECT_THAT(Decode({bytes, "rgb8", {-64, -48}}), IsRefusedWith("-64x-48"));
  EXPECT_THAT(Decode({bytes, "rgb8", {1 << 30, 1 << 30}}), IsRefusedWith("over the limit"));
}

TEST(Decode, AJpegShrinksButNeverBelowWhatIsAskedNorByAFraction) {
  const GreyImage picture = Picture({640, 480});
  const std::string jpeg = EncodeJpeg(picture, 95);
  EXPECT_LE(LargestGap(Decode({jpeg}).value().grey, picture), 4);
  EXPECT_LE(LargestGap(Decode({jpeg}, {.at_least = {81, 60}}).value().grey, PlainBoxFilter(picture, 4)), 4);
  EXPECT_EQ(Decode({EncodeJpeg(Picture({642, 480}), 90)}, {.at_least = {80, 60}}).value().grey.size,
            (Size{321, 240}));
}

TEST(Decode, AWebcamJpegWithoutHuffmanTablesIsReadWhateverCameBefore) {
  const std::string jpeg = EncodeJpeg(Picture(), 90);
  std::string webcam = jpeg;
  const size_t tables = webcam.find("\xFF\xC4");
  webcam.erase(tables, webcam.find("\xFF\xDA") - tables);

  // A progressive JPEG brings tables of its own.
  tjhandle encoder = tjInitCompress();
  unsigned char* buffer = nullptr;
  unsigned long size = 0;
  ASSERT_EQ(tjCompress2(encoder, Picture().pixels.data(), 64, 0, 48, TJPF_GRAY, &buffer, &size, TJSAMP_GRAY,
                        90, TJFLAG_PROGRESSIVE),
            0);
  EXPECT_LE(LargestGap(Decode({{reinterpret_cast<char*>(buffer), size}}).value().grey, Picture()), 6);
  tjFree(buffer);
  tjDestroy(encoder);

  const GreyImage read = Decode({webcam}).value().grey;
  EXPECT_EQ(LargestGap(read, Decode({jpeg}).value().grey), 0);
}

TEST(Decode, NoTruncatedFileGivesAPartialPicture) {
  for (const std::string& file : {EncodeJpeg(Picture(), 90), Png(Picture(), {.bit_depth = 8}, "v")}) {
    const GreyImage whole = Decode({file}).value().grey;
    for (size_t size = 0; size < file.size(); ++size) {
      const absl::StatusOr<DecodedImage> cut = Decode({file.substr(0, size)});
      EXPECT_TRUE(!cut.ok() || LargestGap(cut->grey, whole) == 0) << size;
    }
    EXPECT_THAT(Decode({file.substr(0, file.size() - 60)}), IsRefusedWith("cannot be read"));
  }
}

TEST(Decode, RefusesWhatIsEmptyForeignOrHuge) {
  std::string huge = EncodeJpeg(Picture(), 90);
  huge.replace(huge.find("\xFF\xC0") + 5, 4, "\x20\0\x20\0"s);
  EXPECT_THAT(Decode({huge}), IsRefusedWith("8192x8192, over the limit"));
  EXPECT_THAT(Decode({EncodeJpeg(Picture(), 90)}, {.max_pixels = 1000}),
              IsRefusedWith("limit of 1000 pixels"));
  EXPECT_THAT(Decode({""}), IsRefusedWith("empty"));
  EXPECT_THAT(Decode({"GIF89a"}), IsRefusedWith("neither a JPEG nor a PNG"));
}

TEST(Decode, EveryKindOfPngGivesTheSameGrey) {
  const std::pair<spng_ihdr, const char*> kinds[] = {
      {{.bit_depth = 8}, "v"},
      {{.bit_depth = 16}, "vv"},
      {{.bit_depth = 8, .color_type = SPNG_COLOR_TYPE_GRAYSCALE_ALPHA}, "va"},
      {{.bit_depth = 8, .color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA}, "vvva"},
      {{.bit_depth = 8, .color_type = SPNG_COLOR_TYPE_TRUECOLOR, .interlace_method = SPNG_INTERLACE_ADAM7},
       "vvv"}};
  for (const auto& [header, pixel] : kinds) {
    const GreyImage grey = Decode({Png(Picture(), header, pixel)}, {.at_least = {32, 24}}).value().grey;
    EXPECT_EQ(LargestGap(grey, PlainBoxFilter(Picture(), 2)), 0) << pixel;
  }
}

TEST(Decode, EveryExifOrientationComesOutUpright) {
  // Where the stored picture's first pixel and the end of its first row belong, from the EXIF standard.
  enum Corner { kTopLeft, kTopRight, kBottomLeft, kBottomRight };
  const std::pair<Corner, Corner> corners[] = {{kTopLeft, kTopRight},       {kTopRight, kTopLeft},
                                               {kBottomRight, kBottomLeft}, {kBottomLeft, kBottomRight},
                                               {kTopLeft, kBottomLeft},     {kTopRight, kBottomRight},
                                               {kBottomRight, kTopRight},   {kBottomLeft, kTopLeft}};
  const auto at = [](const GreyImage& image, Corner corner) {
    return image.Row(corner / 2 * (image.size.height - 1))[corner % 2 * (image.size.width - 1)];
  };
  const GreyImage stored = Picture();
  for (char code = 1; code <= 8; ++code) {
    const std::string jpeg =
        EncodeJpeg(stored, 95).insert(2, "\xFF\xE1\0\x22"s + "Exif\0\0"s + ExifTiff(code));
    for (const std::string& file : {jpeg, Png(stored, {.bit_depth = 8}, "v", ExifTiff(code))}) {
      const DecodedImage upright = Decode({file}).value();
      EXPECT_EQ(upright.full_size, (code < 5 ? Size{64, 48} : Size{48, 64}));
      EXPECT_NEAR(at(upright.grey, corners[code - 1].first), at(stored, kTopLeft), 5) << int{code};
      EXPECT_NEAR(at(upright.grey, corners[code - 1].second), at(stored, kTopRight), 5) << int{code};
    }
  }
}

}  // namespace
}  // namespace bearings
