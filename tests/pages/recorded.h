#pragma once

#include "client/sim/layouts.h"
#include "client/sim/plans.h"
#include "client/sim/recording.h"
#include "core/map/model.h"
#include "core/map/training.h"
#include "tests/service/support/site.h"

namespace bearings::testing {

inline const Camera kLens{FieldOfViewLens{Radians(70)}};

/// Simulated images with their manifest, for as long as this lives.
struct Recorded {
  Recorded(const sim::Site& site, const std::vector<sim::Shot>& shots, const sim::Conditions& conditions = {},
           const Camera& camera = kLens, Size size = {160, 120}) {
    Check(
        sim::WriteRecording(folder.path() / "all.csv", sim::Renderer(site, camera, size, conditions), shots));
    manifest = ReadManifest(folder.path() / "all.csv").value();
  }

  std::shared_ptr<const Model> Trained(const TrainOptions& options = {.camera = kLens}) const {
    return Model::Open(Train(manifest, options).value()).value();
  }

  ScratchFolder folder;
  Manifest manifest;
};

}  // namespace bearings::testing
