#include "core/formats/image_list.h"

#include <gtest/gtest.h>

#include "tests/support/refusal.h"
#include "tests/support/scratch_folder.h"

namespace bearings {
namespace {

void ExpectOneImage(const std::filesystem::path& input, const std::filesystem::path& image) {
  const absl::StatusOr<Manifest> list = ReadImageList(input);
  ASSERT_TRUE(list.ok()) << list.status();
  ASSERT_EQ(list->rows.size(), 1);
  EXPECT_EQ(list->rows[0].path, image);
  EXPECT_NEAR(list->rows[0].time_s.value(), 1403636579.75, 1e-6);
}

TEST(ImageList, ReadsTumListsAndManifestsSavedAsText) {
  const ScratchFolder folder;
  for (const char* text : {
           "# color images\n# file: 'run.bag'\n# timestamp filename\n1403636579.75 rgb/a.png\n",
           "\xEF\xBB\xBF"
           "1403636579750000000\trgb/a.png\r\n\r\n",
           "1403636579.75 rgb/a.png 1403636579.76 depth/a.png\n",
           "t\timage\n1403636579750\trgb/a.png\n",
       }) {
    SCOPED_TRACE(text);
    folder.Write("rgb.txt", text);
    ExpectOneImage(folder.path(), folder.path() / "rgb/a.png");
  }
}

TEST(ImageList, FindsAEurocCameraFromAnyFolderAboveIt) {
  const ScratchFolder folder;
  std::filesystem::create_directories(folder.path() / "mav0/cam0/data");
  folder.Write("mav0/cam0/data.csv", "#timestamp [ns],filename\r\n1403636579750000000,a.png\r\n");
  for (const char* input : {"", "mav0", "mav0/cam0/", "mav0/cam0/data.csv"}) {
    ExpectOneImage(folder.path() / input, folder.path() / "mav0/cam0/data/a.png");
  }
}

TEST(ImageList, TakesTimesFromNamesButNotFromCounters) {
  for (const char* name : {"1403636579.75.JPG", "1403636579750.png", "1403636579750000000.jpeg"}) {
    const ScratchFolder folder;
    folder.Write("notes.md", "");
    ExpectOneImage(folder.path(), folder.Write(name, ""));
    folder.Write("000017.png", "");
    EXPECT_THAT(ReadImageList(folder.path()), IsRefusedWith("000017.png is not named by its time"));
  }
}

TEST(ImageList, SaysWhatItWasGivenInstead) {
  const ScratchFolder folder;
  EXPECT_THAT(ReadImageList(folder.path()), IsRefusedWith("has no survey.csv, rgb.txt"));
  EXPECT_THAT(ReadImageList("run.mcap"), IsRefusedWith("bearings-bag run.mcap"));
  EXPECT_THAT(ReadImageList(folder.Write("a.txt", "1.5 0 0 0 0 0 0 1\n")),
              IsRefusedWith("a.txt:1: the time is not followed by an image"));
  EXPECT_THAT(ReadImageList(folder.Write("a.txt", "1.5 a.png\nb.png\n")), IsRefusedWith("a.txt:2: the line"));
}

}  // namespace
}  // namespace bearings
