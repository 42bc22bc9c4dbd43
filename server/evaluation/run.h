#pragma once

#include <absl/status/statusor.h>

#include <functional>
#include <memory>
#include <vector>

#include "core/belief/localizer.h"
#include "core/formats/accuracy.h"
#include "core/formats/manifest.h"

namespace bearings::server {

/// As for `bearings replay`.
enum class RunMode {
  kSingle,  ///< Every frame starts from no knowledge.
  kTrack,   ///< One session.
  kActive,  ///< A session for each episode, which turns as advised. Only its last answer counts.
};

struct RunOptions {
  RunMode mode = RunMode::kSingle;
  LocalizerOptions localizer;  ///< With no camera, or an unknown lens and no mount: the survey's.
  std::function<void(const ManifestRow&, const Answer&)> on_answer = [](const auto&, const auto&) {};
  bool keep_sources = false;
};

/// What an outcome came from, for a report.
struct OutcomeSource {
  ManifestRow row;
  Reason reason = Reason::kNoEvidence;
  std::shared_ptr<const Model> model;
  int view = -1;  ///< The one that was matched, if any.
};

/// What one or more runs add up to.
struct Tally {
  std::vector<Outcome> outcomes;
  std::vector<OutcomeSource> sources;  ///< One for each outcome, if they are kept.
  int frames = 0;
  int faulty_frames = 0;     ///< Those that added no evidence: dark, blank, repeated and so on.
  int searching_frames = 0;  ///< Those sent while the robot was not localized.
  int fixes = 0;             ///< How often it became localized.
  double cpu_s = 0;          ///< For decoding and localizing.

  void Add(const Tally& other);
};

/// Localizes the frames in this thread, with no server. The true poses only go into the tally.
/// A missing pose, or an image that cannot be read or has the wrong shape, is an error.
absl::StatusOr<Tally> RunFrames(const std::shared_ptr<const Model>& model, const Manifest& frames,
                                const RunOptions& options);

}  // namespace bearings::server
