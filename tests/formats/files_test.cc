#include "core/formats/files.h"

#include <gtest/gtest.h>

#include "tests/support/refusal.h"
#include "tests/support/scratch_folder.h"

namespace bearings {
namespace {

TEST(Files, AWriteReplacesTheFileAndLeavesNothingElse) {
  const ScratchFolder folder;
  const std::filesystem::path path = folder.Write("map.model", "old");
  std::ifstream earlier_reader(path);
  const std::string_view parts[] = {"new ", "", "bytes"};
  ASSERT_TRUE(WriteFileAtomically(path, parts).ok());
  EXPECT_EQ(ReadFile(path, 9).value(), "new bytes");
  EXPECT_EQ(std::string(std::istreambuf_iterator(earlier_reader), {}), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(Files, AWriteKeepsLinksAndPermissions) {
  const ScratchFolder folder;
  const std::filesystem::path target = folder.Write("target", "old"), link = folder.path() / "link";
  constexpr auto kPrivate = std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;
  std::filesystem::permissions(target, kPrivate);
  std::filesystem::create_symlink(target, link);
  ASSERT_TRUE(WriteFileAtomically(link, "new").ok());
  EXPECT_EQ(ReadFile(target, 9).value(), "new");
  EXPECT_EQ(std::filesystem::status(target).permissions(), kPrivate);
}

TEST(Files, ErrorsNameThePathAndTheCause) {
  const ScratchFolder folder;
  EXPECT_THAT(ReadFile(folder.path() / "gone.jpg", 9), IsRefusedWith("gone.jpg: No such file"));
  EXPECT_THAT(ReadFile(folder.Write("big", "1234"), 3), IsRefusedWith("4 bytes, over the limit of 3"));
  EXPECT_THAT(ReadFile(folder.path(), 9), IsRefusedWith("not a regular file"));
  EXPECT_THAT(WriteFileAtomically(folder.path() / "no/map", "x"), IsRefusedWith("no/map: No such file"));
  EXPECT_THAT(WriteFileAtomically(folder.path(), "x"), IsRefusedWith("not a regular file"));
}

}  // namespace
}  // namespace bearings
