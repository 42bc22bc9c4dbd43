#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/image/grey_image.h"

namespace bearings {

class Map;
class Sections;

/// Tells whether a frame is from the map at all.
///
/// A belief over places adds up to 1, so it cannot notice another building; nor can a few features, in which
/// a blank wall is close to many a room. So the gate correlates the frame's pixels with those of its nearest
/// view. A frame from between two neighbouring views does about as well as they do with each other.
class Gate {
 public:
  /// Keeps a patch for each view. A gate that is not `on` lets every frame through.
  static void Store(const Map& map, std::vector<uint8_t> patches, bool on, Sections& sections);
  static absl::StatusOr<Gate> Open(const Map& map, const Sections& sections);

  /// log p(frame | it is from this map) - log p(frame | it is not). The image is the retina's.
  float LogRatio(const GreyImage& image, int nearest_view) const;

  std::span<const uint8_t> patches() const { return patches_; }
  std::string Describe() const;

 private:
  std::span<const uint8_t> patches_;
  float level_ = 0;  ///< The correlation that says nothing either way; 0 if the gate is off.
};

}  // namespace bearings
