#pragma once

#include <absl/status/statusor.h>

#include <optional>
#include <string>

#include "core/belief/adviser.h"
#include "core/belief/belief.h"
#include "core/belief/claim.h"
#include "core/belief/frame_order.h"
#include "core/belief/looks.h"
#include "core/belief/mount_monitor.h"
#include "core/belief/odometer.h"
#include "core/image/fingerprint.h"

namespace bearings {

class Model;

/// Everything in a session that frames change.
struct Memory {
  /// The parts of fixed size. They are saved as they lie, so a change to any is a new format version.
  struct Fixed {
    FrameOrder order;
    Odometer odometer;
    Claim claim;
    Adviser adviser;
    Looks looks;
    MountMonitor mount_monitor;
    double unmeasured_s = 0;      ///< Since the belief was last moved.
    double heading_rad = 0;       ///< The sum of the robot's turns: the frame of `looks`.
    double last_novelty = 0;      ///< Of the last frame that was taken as evidence.
    double usual_log_ratio = 0;   ///< As in UpdateOptions.
    double frame_interval_s = 0;  ///< A running mean; 0 until it is known.
    int32_t frames_counted = 0;   ///< Since the last reset, up to a thousand.
    int32_t frames_since_search = 0;
    int32_t camera = 0;  ///< That of the same frame.
    int32_t odometry_invalid = 0;
  };

  /// What one camera has shown. It too is saved as it lies.
  struct Shown {
    Fingerprint reference;   ///< The picture that the next is compared with, if `known`.
    uint64_t last_hash = 0;  ///< Of the last image.
    // Metres and radians since `reference`, and since an image last differed from the one before.
    double moved_since_reference = 0, moved_since_new = 0;
    int64_t known = 0;
  };

  Fixed fixed;
  std::vector<Shown> cameras;  ///< Up to the last that has sent a usable image.
  Belief belief;
  /// The belief as it was before the last counted frame, while a lost robot stands still. A better frame
  /// from the same pose then replaces that evidence instead of adding to it.
  std::optional<Belief> before_last_frame;
  std::optional<Gaussian> hint;  ///< An untrusted prior that no frame has judged yet.

  /// Points the hypotheses at the views of another model with the same map id.
  void Rebase(const Map& map);

  std::string Save(const Model& model) const;
  static absl::StatusOr<Memory> Restore(std::string saved, const Model& model);
};

}  // namespace bearings
