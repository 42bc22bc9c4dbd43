#include "core/features/fast/retrieval/code_lists.h"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "core/map/sections.h"
#include "tests/support/refusal.h"

namespace bearings {
namespace {

/// Codes in loose clusters, as the views of a site are.
class ManyCodes : public testing::Test {
 protected:
  Code Near(const Code& centre, int spread) {
    std::array<float, kCodeSize> vector{};
    for (int i = 0; i < kCodeSize; ++i)
      vector[i] = static_cast<float>(centre[i] + static_cast<int>(random_() % (2 * spread + 1)) - spread);
    return ToCode(vector);
  }

  CodeLists Make(int count) {
    constexpr int kClusters = 200;
    for (int i = 0; i < count; ++i)
      codes_.push_back(Near(i < kClusters ? Code{} : codes_[i % kClusters], 40));
    CodeLists::Store(codes_, sections_);
    return CodeLists::Open(sections_, count).value();
  }

  static QueryCode AsQuery(const Code& code) {
    QueryCode query{};
    std::ranges::copy(code, query.values);
    return query;
  }

  std::mt19937 random_{3};
  std::vector<Code> codes_;
  Sections sections_;
};

TEST_F(ManyCodes, ASmallMapGivesWhatThePlainLoopDoes) {
  const CodeLists lists = Make(1001);
  const std::vector<QueryCode> queries = {AsQuery(Near(codes_[7], 30)), AsQuery(Near(codes_[500], 30))};
  for (const int every : {1, 2, 50}) {
    std::vector<std::tuple<int, int, int>> plain;  // Product, query and code.
    for (int code = 0; code < std::ssize(codes_); code += every) {
      const auto with = [&](int query) {
        return std::tuple(
            std::inner_product(codes_[code].begin(), codes_[code].end(), queries[query].values, 0), query,
            code);
      };
      plain.push_back(std::max(with(0), with(1)));
    }
    std::ranges::sort(plain, std::greater());
    const auto hits = lists.Nearest(queries, 30, [&](int code) { return code % every == 0; });
    ASSERT_EQ(hits.size(), std::min<size_t>(30, plain.size()));
    for (size_t i = 0; i < hits.size(); ++i) {
      EXPECT_EQ(hits[i].query, std::get<1>(plain[i]));
      EXPECT_EQ(hits[i].code, std::get<2>(plain[i]));
    }
  }
}

TEST_F(ManyCodes, ALargeMapIsReadInPartAndStillGivesTheNearest) {
  constexpr int kCount = 120'000;
  const CodeLists lists = Make(kCount);
  int found = 0;
  for (int code = 0; code < kCount; code += kCount / 100) {
    const QueryCode query = AsQuery(Near(codes_[code], 40));
    found += lists.Nearest({&query, 1}, 1, [](int) { return true; }).front().code == code;
    EXPECT_NEAR(lists.Similarity(code, code), 1, 0.02);
  }
  EXPECT_GE(found, 99);
  const QueryCode query = AsQuery(codes_[0]);
  EXPECT_LT(lists.Nearest({&query, 1}, kCount, [](int) { return true; }).size(), kCount / 3);
}

TEST_F(ManyCodes, ListsThatLackACodeAreRefused) {
  Make(100);
  EXPECT_THAT(CodeLists::Open(sections_, 101), IsRefusedWith("index.owners"));
  EXPECT_THAT(CodeLists::Open(sections_, 99), IsRefusedWith("index.owners"));
}

}  // namespace
}  // namespace bearings
