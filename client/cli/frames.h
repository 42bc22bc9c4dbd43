#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <string>

#include "core/formats/accuracy.h"
#include "core/formats/manifest.h"
#include "proto/forward.h"

// From a manifest's rows to frames, and from answers back to its true poses.
namespace bearings::cli {

/// A list of frames whose images are all there.
absl::StatusOr<Manifest> ReadFrames(const std::filesystem::path& path);

/// The file's bytes as they are, broken or not.
absl::StatusOr<std::string> ReadImageFile(const std::filesystem::path& path);

/// All that a robot would know of a row but its image: never the true pose.
void WriteFrame(const ManifestRow& row, uint64_t sequence, v1::Frame* frame);

Outcome OutcomeOf(const v1::Answer& answer, const Pose2& truth);
AccuracyOptions AccuracyOptionsFor(const Manifest& frames, const v1::ModelInfo& model);

}  // namespace bearings::cli
