#include "core/map/sections.h"

#include <gmock/gmock.h>

#include <random>

#include "core/map/position_grid.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch_folder.h"

namespace bearings {
namespace {

Sections Example() {
  Sections sections;
  sections.PutText("name", "abc");
  sections.PutArray<double>("numbers", {1.5, -2});
  sections.PutArray<int>("none", {});
  return sections;
}

TEST(Sections, ComeBackFromAFileAsTheyWere) {
  const ScratchFolder folder;
  ASSERT_TRUE(Example().Write(folder.path() / "a").ok());
  const absl::StatusOr<Sections> read = Sections::Read(folder.path() / "a");
  ASSERT_TRUE(read.ok());
  EXPECT_EQ(*read->Text("name"), "abc");
  EXPECT_THAT(*read->Array<double>("numbers"), testing::ElementsAre(1.5, -2));
  EXPECT_TRUE(read->Array<int>("none")->empty());
  EXPECT_EQ(read->Checksum(), Example().Checksum());
  EXPECT_THAT(read->Text("other"), IsRefusedWith("no section other"));
  EXPECT_THAT(read->Value<double>("numbers"), IsRefusedWith("wrong size"));
}

TEST(Sections, EveryTruncationAndEveryChangedByteIsRefused) {
  const std::string bytes = Example().Serialize();
  for (size_t i = 0; i < bytes.size(); ++i) {
    EXPECT_FALSE(Sections::Parse(bytes.substr(0, i)).ok()) << i;
    std::string changed = bytes;
    changed[i] ^= 1;
    EXPECT_FALSE(Sections::Parse(changed).ok()) << i;
  }
}

TEST(Sections, ARefusalNamesItsCause) {
  std::string bytes = Example().Serialize();
  EXPECT_THAT(Sections::Parse("image,x,y"), IsRefusedWith("not a Bearings file"));
  EXPECT_THAT(Sections::Parse(bytes.substr(0, 100)), IsRefusedWith("truncated"));
  bytes.back() ^= 1;
  EXPECT_THAT(Sections::Parse(bytes), IsRefusedWith("corrupt"));
  ++bytes[8];
  EXPECT_THAT(Sections::Parse(bytes), IsRefusedWith("newer release"));
}

TEST(PositionGrid, FindsWhatAPlainLoopFinds) {
  std::mt19937 engine(3);
  std::uniform_real_distribution<double> uniform(-20, 20);
  std::vector<Pose2> poses(500);
  for (Pose2& pose : poses) pose = {uniform(engine), uniform(engine)};
  const PositionGrid grid(poses, 1.5);
  for (const double radius : {0.0, 0.7, 5.0, 1e12}) {
    const Pose2 centre = poses[engine() % poses.size()];
    std::vector<int> found, plain;
    grid.ForEachNear(centre, radius, [&](int i) { found.push_back(i); });
    for (int i = 0; i < 500; ++i) {
      if (Distance(poses[i], centre) <= radius) plain.push_back(i);
    }
    EXPECT_THAT(found, testing::UnorderedElementsAreArray(plain));
  }
}

}  // namespace
}  // namespace bearings
