#include "server/pages/occupancy.h"

#include "tests/support/refusal.h"
#include "tests/support/scratch_folder.h"

namespace bearings::server {
namespace {

/// 20 by 16 pixels as map_saver writes them: free at the top left, unknown at the top right, a wall below.
std::string Pgm() {
  std::string pgm = "P5\n# CREATOR: map_saver.cpp 0.500 m/pix\n20 16\n255\n";
  for (int row = 0; row < 8; ++row) pgm += std::string(10, '\xfe') + std::string(10, '\xcd');
  return pgm + std::string(160, 0);
}

absl::StatusOr<std::optional<OccupancyMap>> Read(const std::string& yaml, const std::string& image = Pgm()) {
  const ScratchFolder folder;
  folder.Write("map.pgm", image);
  return OccupancyMap::Read(folder.Write("map.yaml", yaml));
}

constexpr char kStart[] = "image: map.pgm\nresolution: 0.5\n";

TEST(Occupancy, TheOriginIsTheLowerLeftCorner) {
  const OccupancyMap map =
      *Read(kStart + std::string("origin: [-1, 10, 0]\nnegate: 0\nfree_thresh: 0.25")).value();
  EXPECT_TRUE(map.IsFree({0, 17}));
  EXPECT_FALSE(map.IsFree({0, 11}));
  EXPECT_FALSE(map.IsFree({8, 17}));
  EXPECT_FALSE(map.IsFree({-1.1, 17}));
}

TEST(Occupancy, ItMayBeTurnedAndNegated) {
  const OccupancyMap map = *Read(kStart + std::string("origin: [0, 0, 1.5708]\nnegate: true")).value();
  EXPECT_TRUE(map.IsFree({-1, 9}));
  EXPECT_FALSE(map.IsFree({-7, 1}));
}

TEST(Occupancy, BadFilesAreRefusedWithTheCause) {
  const std::string yaml = kStart + std::string("origin: [0, 0, 0]");
  EXPECT_THAT(Read(kStart), IsRefusedWith("origin is missing"));
  EXPECT_THAT(Read(Pgm()), IsRefusedWith("give the YAML file"));
  EXPECT_THAT(Read("image: map.pgm\nresolution: 0\norigin: [0, 0, 0]"), IsRefusedWith("resolution"));
  EXPECT_THAT(Read(kStart + std::string("origin: [0, x, 0]")), IsRefusedWith("line 3"));
  EXPECT_THAT(Read(yaml, Pgm().substr(0, 200)), IsRefusedWith("map.pgm"));
  EXPECT_THAT(Read(yaml, "P5 99999 99999 255 x"), IsRefusedWith("map.pgm"));
  EXPECT_THAT(Read(yaml, "P2 20 16 255 0 0"), IsRefusedWith("binary PGM"));
  EXPECT_THAT(Read(yaml, "P"), IsRefusedWith("binary PGM"));
}

}  // namespace
}  // namespace bearings::server
