#pragma once

#include <absl/status/statusor.h>

#include <filesystem>

#include "core/formats/manifest.h"

namespace bearings {

/// The images of a survey or a run, in any of the layouts that docs/surveys.md describes: a manifest, a TUM
/// or EuRoC folder or its list of images, or a folder of images that are named by their times.
/// The result's `path` is the list that was found, and so the camera's file is beside it.
absl::StatusOr<Manifest> ReadImageList(const std::filesystem::path& path);

/// Whether this is the data.csv of a camera in a EuRoC folder.
bool IsEurocList(const std::filesystem::path& list);

}  // namespace bearings
