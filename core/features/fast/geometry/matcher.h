#pragma once

#include <optional>
#include <vector>

#include "core/features/fast/geometry/agreement.h"
#include "core/features/fast/geometry/align.h"
#include "core/features/fast/geometry/scan.h"
#include "core/features/fast/retrieval/index.h"

namespace bearings {

/// A pose to which a frame has been aligned, and how well it fits there.
struct Fit {
  Alignment alignment;
  int view = -1;  ///< The nearest of the views that it was aligned to.
  Agreement agreement;
  /// The cells that it explains and its closest rival does not. Look-alikes explain the same cells.
  double exclusive = 0;
};

/// Finds the poses that fit one frame. It says nothing yet about how likely they are.
class Matcher {
 public:
  /// `height` is the camera's above the first survey's. The arguments must outlive this.
  Matcher(const Index& index, const Scene& scene, const Canvas& canvas, const GreyImage& image,
          double height);

  /// Hides some views, as training does to test itself.
  void Restrict(ViewFilter allowed) { allowed_ = std::move(allowed); }

  /// Distinct poses from the whole map: it retrieves views, scans around each, and aligns the best.
  /// It stops early if one of the first few fits is `settled`.
  std::vector<Fit> Search(const std::function<bool(const Fit&)>& settled = {});

  /// The pose near a predicted eye; nothing if no view shows what it would see.
  /// `covariance_scale` is how much larger real errors are than an Alignment says.
  std::optional<Fit> Track(const Gaussian& eye, double covariance_scale);

 private:
  /// A pose on its way to becoming a fit.
  struct Rough {
    int view;
    Eye eye;
    double score;
    double quality = -1;  ///< Once it has been aligned.
  };

  const Scanner& scanner();
  Pose2 Guess(const Candidate& candidate) const;
  void Scan(std::span<const Candidate> candidates, std::vector<Rough>& roughs);
  void AlignRoughly(Rough& rough);
  /// Retrieval may have found a look-alike and missed the real place, so this adds those of the best fit.
  void TryTwins(std::vector<Fit>& fits);
  /// Moves an eye down to level 1, and returns that level's points.
  Cloud AlignCoarsely(std::span<const int> views, int first_level, const std::optional<Gaussian>& prior,
                      Eye& eye);
  double Rate(const Cloud& coarse, const Eye& eye);
  std::optional<Fit> Refine(const Eye& start, int first_level, int views_judged,
                            const std::optional<Gaussian>& prior = std::nullopt);

  const Index& index_;
  const Scene& scene_;
  Pyramid frame_;
  double height_;
  Judge judge_;
  std::optional<Scanner> scanner_;
  ViewFilter allowed_;
};

}  // namespace bearings
