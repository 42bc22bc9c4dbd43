#include "core/formats/manifest.h"

#include <gtest/gtest.h>

#include "core/formats/csv.h"
#include "core/formats/episodes.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch_folder.h"

namespace bearings {
namespace {

absl::StatusOr<Manifest> Read(const std::string& text) {
  return ReadManifest(ScratchFolder().Write("survey.csv", text));
}

TEST(Manifest, ReadsEveryColumn) {
  const Manifest manifest =
      Read("image,x,y,yaw,place,t,odom_x,odom_y,odom_yaw,episode\na/1.jpg,1,2,0.5,dock,7.5,3,4,-1,e\nb.jpg\n")
          .value();
  ASSERT_EQ(manifest.rows.size(), 2);
  const ManifestRow& row = manifest.rows[0];
  EXPECT_TRUE(manifest.has_headings);
  EXPECT_EQ(row.line, 2);
  EXPECT_EQ(row.path, manifest.path.parent_path() / "a/1.jpg");
  EXPECT_EQ(row.pose, (Pose2{1, 2, 0.5}));
  EXPECT_EQ(row.odometry, (Pose2{3, 4, -1}));
  EXPECT_EQ(row.time_s, 7.5);
  EXPECT_EQ(row.place, "dock");
  EXPECT_EQ(row.episode, "e");
  EXPECT_FALSE(manifest.rows[1].pose || manifest.rows[1].odometry || manifest.rows[1].time_s);
}

TEST(Manifest, NeedsNeitherHeadingsNorPoses) {
  EXPECT_FALSE(Read("image,x,y\na.jpg,1,2").value().has_headings);
  EXPECT_EQ(Read("image\na.jpg").value().rows[0].image, "a.jpg");
}

TEST(Manifest, ReadsTheSameHoweverItWasSaved) {
  for (const char* text : {
           "\xEF\xBB\xBFimage,x,y,yaw\r\né/1.jpg,1.5,-2,0.7853982\r\n",
           "image,x,y,yaw\ré/1.jpg,1.5,-2,0.7853982\r",
           "Yaw, Notes, Y, X, Image\n0.7853982, \"a, \"\"b\"\"\nc\", -2, 1.5, é\\1.jpg\n",
           "The \"east\" hall\n\nimage;x;y;yaw;;\n;;;;;\né/1.jpg;1,5;-2;0,7853982;;\n\n",
           "filename\tX [mm]\tY (cm)\tHeading [°]\né/1.jpg\t1500\t−200\t45\n",
           "file,image,x,y,yaw_deg\nother,é/1.jpg,+1.5,-2e0,405\n",
           "# path,tx,ty,tz,qx,qy,qz,qw\né/1.jpg,1.5,-2,0,0,0,0.3826834,0.9238795\n",
       }) {
    SCOPED_TRACE(text);
    const absl::StatusOr<Manifest> manifest = Read(text);
    ASSERT_TRUE(manifest.ok()) << manifest.status();
    ASSERT_EQ(manifest->rows.size(), 1);
    EXPECT_EQ(manifest->rows[0].path, manifest->path.parent_path() / "é/1.jpg");
    EXPECT_LT(Distance(*manifest->rows[0].pose, {1.5, -2}), 1e-9);
    EXPECT_NEAR(manifest->rows[0].pose->yaw, kPi / 4, 1e-6);
  }
}

TEST(Manifest, NamesTheLineAndTheCause) {
  const std::pair<std::string, const char*> cases[] = {
      {"", "survey.csv:1: there is no header"},
      {"a.jpg,1,2,0\n", "survey.csv:1: there is no header"},
      {"image,x,y\n\n", "survey.csv:1: there are no rows"},
      {std::string("i\0m\0", 4), "not UTF-8"},
      {"image,x\na,1", ":1: a pose needs both"},
      {"image,odom_x,odom_y\na,1,2", ":1: odometry needs"},
      {"image,x,y,X\na,1,2,3", "'x' and 'X' mean the same"},
      {"image,x,y,yaw [gon]\na,1,2,3", "the unit of 'yaw [gon]'"},
      {"image,x,y,yaw\r\n\r\n\"a\r\nb\",1,2,0\r\nc,1,2,187.5\r\n", ":5: yaw is 187.5, outside -2π..2π"},
      {"image,x,y,yaw\na,1,2", ":2: yaw is empty"},
      {"image,x,y\n,1,2", ":2: image is empty"},
      {"image,x,y\na,1,nan", ":2: y is 'nan', which is not a number"},
      {"image,x,y\na,1,1e30", "beyond the limit"},
      {"image,x,y\na,1,5,2,5", ":2: the row has 5 cells, but the header has 3"},
      {"image;x;y\na;1,5;2\nb;1.234;2", ":3: x is '1.234', but earlier numbers have a decimal ','"},
      {"image,x,y\na,1,2\n\"b,1,2\nc,1,2\n", ":3: a quotation mark"},
      {"image,x,y,qz,qw\na,1,2,0,0", "length is 0"},
      {"image,x,y,qx,qy,qz,qw\na,1,2,-0.5,0.5,-0.5,0.5", "tilted by 90°"},
      {"image\n" + std::string(5000, 'a'), "over the limit of 4096 bytes"},
  };
  for (const auto& [text, message] : cases) EXPECT_THAT(Read(text), IsRefusedWith(message));
}

TEST(Episode, GivesEachRowOnceByItsHeading) {
  const Manifest manifest =
      Read("image,episode,odom_x,odom_y,odom_yaw\na,1,0,0,0\nb,2,0,0,0\nc,1,0,0,1\nd,1,0,0,3\n").value();
  std::vector<Episode> episodes = Episode::Split(manifest).value();
  ASSERT_EQ(episodes.size(), 2);
  EXPECT_EQ(episodes[1].first().image, "b");
  EXPECT_EQ(episodes[0].TakeNearest(-3)->image, "d");
  EXPECT_EQ(episodes[0].TakeNearest(-3)->image, "c");
  EXPECT_EQ(episodes[0].TakeNearest(0), nullptr);
  EXPECT_THAT(Episode::Split(Read("image\na").value()), IsRefusedWith("survey.csv:2: the active mode needs"));
}

TEST(Csv, AWrittenCellReadsBackTheSame) {
  for (const char* name : {"plain.jpg", "a,b", "\"quoted\"", " padded ", "two\nlines"}) {
    EXPECT_EQ(Read("image,x,y\n" + CsvCell(name) + ",1,2\n").value().rows[0].image, name);
  }
}

}  // namespace
}  // namespace bearings
