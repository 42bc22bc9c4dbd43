// Seeded mutation of what our own parsers read. Whatever is accepted must also be safe to use, which the
// asan preset checks best. BEARINGS_FUZZ_ROUNDS asks for a longer run.
#include <gtest/gtest.h>
#include <xxhash.h>

#include <cstring>
#include <random>

#include "core/map/model.h"
#include "core/map/training.h"
#include "server/sessions/saved_session.h"
#include "tests/service/support/site.h"

namespace bearings::testing {
namespace {

using Random = std::mt19937_64;

void Fuzz(const std::function<bool(Random&)>& accepts) {
  const char* asked = std::getenv("BEARINGS_FUZZ_ROUNDS");
  const int rounds = asked ? std::stoi(asked) : 300;
  int accepted = 0;
  for (int round = 0; round < rounds; ++round) {
    SCOPED_TRACE(round);
    Random random(round);
    accepted += accepts(random);
  }
  // Otherwise the mutations miss either the checks or the code behind them.
  EXPECT_GT(accepted, 0);
  EXPECT_LT(accepted, rounds);
}

template <typename T>
std::string BytesOf(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <typename T>
T ValueAt(const std::string& bytes, size_t offset) {
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

/// Spoils one section or its length, and makes the checksum right again.
std::string MutateSections(std::string bytes, Random& random) {
  constexpr size_t kHeader = 32, kEntry = 48;
  const size_t entry = kHeader + random() % ValueAt<uint32_t>(bytes, 12) * kEntry;
  const auto offset = ValueAt<uint64_t>(bytes, entry + 32), size = ValueAt<uint64_t>(bytes, entry + 40);
  const std::string extremes[] = {BytesOf(0),
                                  BytesOf(-1),
                                  BytesOf(INT32_MAX),
                                  BytesOf(INT32_MIN),
                                  BytesOf(100'000),
                                  BytesOf(NAN),
                                  BytesOf(3e38F),
                                  BytesOf<double>(NAN),
                                  BytesOf(1e300),
                                  BytesOf(-1e9),
                                  BytesOf(1e-300),
                                  BytesOf(0.0),
                                  BytesOf<char>(random()),
                                  BytesOf<int>(random() % 64)};
  if (random() % 8 == 0) bytes.replace(entry + 40, 8, BytesOf(random() % (size + 1) / 4 * 4));
  for (int count = 1 + random() % 3; count > 0; --count) {
    const std::string& value = extremes[random() % std::size(extremes)];
    const size_t reach = (random() % 2 ? size : std::min<size_t>(size, 128)) / value.size();
    if (reach > 0) bytes.replace(offset + random() % reach * value.size(), value.size(), value);
  }
  const uint64_t checksum =
      XXH3_64bits_withSeed(bytes.data() + kHeader, bytes.size() - kHeader, ValueAt<uint32_t>(bytes, 12));
  return bytes.replace(24, 8, BytesOf(checksum));
}

void Drive(Localizer& localizer, int first_step) {
  for (int step = first_step; step < first_step + 3; ++step) {
    const Answer answer = localizer.Process(Site::Get().FrameAt(step));
    EXPECT_TRUE(answer.confidence >= 0 && answer.confidence <= 1.0001) << answer.confidence;
    EXPECT_TRUE(!answer.estimate || answer.estimate->map_from_robot.IsFinite());
  }
  localizer.Table(8);
}

absl::StatusOr<Localizer> Start(const std::shared_ptr<const Model>& model) {
  return Localizer::Create(model, {.cameras = {model->survey_camera()}});
}

TEST(Fuzz, ModelFilesWithAValidChecksum) {
  const Manifest survey = ReadManifest(Site::Get() / "survey.csv").value();
  for (const std::string& bytes : {Site::Get().Contents("first.model"), Train(survey, {}).value().Serialize(),
                                   Train(survey, {.method = "kpca"}).value().Serialize()}) {
    Fuzz([&](Random& random) {
      absl::StatusOr<Sections> sections = Sections::Parse(MutateSections(bytes, random));
      const auto model = sections.ok() ? Model::Open(*std::move(sections)) : sections.status();
      absl::StatusOr<Localizer> localizer = model.ok() ? Start(*model) : model.status();
      if (localizer.ok()) Drive(*localizer, 0);
      return localizer.ok();
    });
  }
}

TEST(Fuzz, SessionState) {
  Localizer original = Start(Site::Get().first).value();
  Drive(original, 0);
  const std::string belief = original.Save();
  Fuzz([&](Random& random) {
    std::string bytes = server::SavedSession{"map", MutateSections(belief, random)}.Serialize();
    const auto saved = server::SavedSession::Parse(random() % 8 ? bytes : MutateSections(bytes, random));
    Localizer localizer = Start(Site::Get().first).value();
    const bool restored = saved.ok() && localizer.Restore(saved->belief).ok();
    Drive(localizer, 3);
    return restored;
  });
}

TEST(Fuzz, Manifests) {
  const std::string whole = Site::Get().Contents("drive.csv");
  const std::string words[] = {",",   ";",     "\t", "\"",           "\r",   "\n",   {'\0'},
                               "nan", "1e999", "-",  "\xEF\xBB\xBF", "\xFF", "_deg", "["};
  const ScratchFolder folder;
  Fuzz([&](Random& random) {
    std::string text = whole.substr(0, whole.find('\n', 300) + 1);
    for (int count = 1 + random() % 4; count > 0; --count) {
      text.replace(random() % text.size(), random() % 4, words[random() % std::size(words)]);
    }
    const auto manifest = ReadManifest(folder.Write("a.csv", text));
    for (const ManifestRow& row : manifest.value_or(Manifest{}).rows) {
      EXPECT_TRUE(row.pose.value_or(Pose2{}).IsFinite());
    }
    return manifest.ok();
  });
}

TEST(Fuzz, RawFrames) {
  const std::pair<const char*, int> layouts[] = {{"mono8", 1}, {"yuyv", 2}, {"bgr8", 3}, {"rgba8", 4}};
  Fuzz([&](Random& random) {
    const auto [encoding, depth] = layouts[random() % std::size(layouts)];
    const auto spoil = [&](int value) {
      const int others[] = {0, -1, -value, value - 1, value + 1, 65'536, INT32_MAX, INT32_MIN};
      return random() % 4 ? value : others[random() % std::size(others)];
    };
    const int width = 16 + random() % 64, height = 16 + random() % 64, stride = width * depth + random() % 4;
    const std::vector<char> bytes(stride * height - random() % 2 * (random() % 8),
                                  'v');  // No slack for ASan to miss.
    const ImageBytes raw{
        {bytes.data(), bytes.size()}, encoding, {spoil(width), spoil(height)}, spoil(stride)};
    const auto image = Decode(raw, {{16, 16}});
    EXPECT_TRUE(!image.ok() || std::ranges::count(image->grey.pixels, 'v') == std::ssize(image->grey.pixels));
    return image.ok();
  });
}

}  // namespace
}  // namespace bearings::testing
