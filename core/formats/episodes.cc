#include "core/formats/episodes.h"

#include <algorithm>
#include <map>

#include "core/formats/status.h"

namespace bearings {

absl::StatusOr<std::vector<Episode>> Episode::Split(const Manifest& manifest) {
  std::vector<Episode> episodes;
  std::map<std::string, size_t> index_of;
  for (const ManifestRow& row : manifest.rows) {
    if (row.episode.empty() || !row.odometry) {
      return Invalid("%s:%d: the active mode needs episode, odom_x, odom_y and odom_yaw in every row",
                     manifest.path.string(), row.line);
    }
    const auto [entry, is_new] = index_of.emplace(row.episode, episodes.size());
    if (is_new) {
      episodes.push_back(Episode(row));
    } else {
      episodes[entry->second].unsent_.push_back(&row);
    }
  }
  return episodes;
}

const ManifestRow* Episode::TakeNearest(double odom_yaw) {
  if (unsent_.empty()) return nullptr;
  const auto nearest = std::ranges::min_element(
      unsent_, {}, [&](const ManifestRow* row) { return HeadingGap(*row->odometry, {.yaw = odom_yaw}); });
  const ManifestRow* row = *nearest;
  unsent_.erase(nearest);
  return row;
}

}  // namespace bearings
