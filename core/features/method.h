#pragma once

#include <absl/status/statusor.h>

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/formats/camera.h"
#include "core/formats/pose.h"
#include "core/image/grey_image.h"

namespace bearings {

/// Whether a view may be used. An empty one allows all.
using ViewFilter = std::function<bool(int view)>;

/// A pose that a frame supports.
struct Match {
  Pose2 pose;  ///< map_from_robot.
  Covariance covariance{};
  int view = -1;
  double share = 1;      ///< How much of the prior (a hypothesis, or the whole map) it stands for.
  double log_ratio = 0;  ///< log p(frame | the robot is here) - log p(frame | it is outside the map).
  /// The share of what the map shows there that the frame contradicts; 0 if the method cannot tell.
  double misfit = 0;
  /// log p(frame | the robot is at a look-alike of this pose that was never surveyed) - log p(frame | it is
  /// here).
  double twin_log_ratio = 0;
  bool twin_is_known = false;  ///< Whether there is known to be such a look-alike.
};

/// A frame's likelihood over a prior: the matches, and one figure for the share that they leave.
struct Matches {
  std::vector<Match> matches;
  double rest_log_ratio = 0;
  /// For a search that can list only a few poses: the chance that there are more that fit as well, as
  /// when all those listed are look-alikes.
  double overflow = 0;
};

/// What one frame says about where the robot is. It computes only what it is asked for, which is why a
/// tracked robot is cheap. One thread uses it, for one frame.
class Evidence {
 public:
  virtual ~Evidence() = default;

  /// The likelihood over the whole map.
  virtual Matches Search() = 0;

  /// The likelihood around one predicted pose.
  virtual Matches Check(const Pose2& pose, const Covariance& covariance) = 0;
};

/// Turns the frames of one camera, at one size, into evidence. Immutable, and shared between sessions.
class Observer {
 public:
  virtual ~Observer() = default;

  /// The image must outlive the evidence. A search finds only the views that `allowed` passes, which is
  /// how a model is tested on its own survey.
  virtual std::unique_ptr<Evidence> Observe(const GreyImage& image, const ViewFilter& allowed) const = 0;
};

/// What the filter and the adviser need to know about a method.
struct MethodTraits {
  Size frame_size;            ///< The smallest frame from the survey's camera that loses nothing.
  bool has_geometry = false;  ///< It finds poses between the views, and so depends on the camera.
  int max_hypotheses = 64;    ///< How many the belief keeps; each costs one Check a frame.
  /// The turn after which a frame is new evidence; 2π for a camera that sees all round. The
  /// adviser gives up when no heading is new, so a narrower one allows more looks.
  double field_of_view_rad = Radians(60);
  /// Differences in log ratio up to this much also arise between look-alikes, so they do not add up
  /// from frame to frame.
  double look_alike_margin = 0;
  /// A wrong pose that was picked for fitting one frame tends to fit the next better than chance, by about
  /// this log ratio. It is taken off each Check until the pose has been claimed.
  double selection_bias = 0;
  /// Whether its matches have a `twin_log_ratio`.
  bool tells_twins = false;
  /// Check cannot cover a prediction whose position is vaguer than this.
  double widest_check_sigma = 1e18;
};

/// A trained way to get evidence from images. Immutable, so any thread may call it.
class Method {
 public:
  virtual ~Method() = default;

  virtual const MethodTraits& traits() const = 0;

  /// Name and value pairs for people to read, such as {"components", "27"}.
  virtual std::vector<std::pair<std::string, std::string>> Details() const = 0;

  /// An observer for grey images of `size` that show the whole picture of `camera`.
  virtual absl::StatusOr<std::unique_ptr<Observer>> MakeObserver(const Camera& camera, Size size) const = 0;

  /// The log ratio by which a frame taken near `view` is expected to favour it over `rival`: about 0 for
  /// look-alikes and blank walls. A rival of -1 stands for the rest of the map.
  virtual double Separation(int view, int rival) const = 0;
};

}  // namespace bearings
