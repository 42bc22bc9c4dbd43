#pragma once

#include <memory>
#include <string>

#include "client/sim/layouts.h"
#include "client/sim/plans.h"
#include "client/sim/recording.h"
#include "core/map/model.h"
#include "server/evaluation/comparison.h"
#include "tests/support/scratch_folder.h"

// Simulated surveys like those of the two papers, for the tests, the benchmark and the experiments.

namespace bearings {

inline const Camera kForwardCamera{FieldOfViewLens{Radians(70)}};
inline const Camera kPanoramicCamera{PanoramaLens{}};

/// Images on disk for as long as it lives.
class Recorded {
 public:
  Recorded(const sim::Renderer& renderer, const std::vector<sim::Shot>& shots) : camera_(renderer.camera()) {
    const std::filesystem::path path = folder_.path() / "images.csv";
    if (const absl::Status status = sim::WriteRecording(path, renderer, shots); !status.ok()) {
      throw std::runtime_error(status.ToString());
    }
    manifest_ = ReadManifest(path).value();
  }

  const Manifest& manifest() const { return manifest_; }

  /// `method` is as for ParseMethod.
  TrainOptions Options(const std::string& method) const {
    TrainOptions options{.camera = camera_};
    if (!server::ParseMethod(method, options).ok()) throw std::invalid_argument(method);
    return options;
  }

  std::shared_ptr<const Model> TrainModel(const std::string& method) const {
    return Model::Open(Train(manifest_, Options(method)).value()).value();
  }

 private:
  ScratchFolder folder_;
  Camera camera_;
  Manifest manifest_;
};

inline std::vector<sim::Shot> AllFacingEast(std::vector<sim::Shot> shots) {
  for (sim::Shot& shot : shots) shot.map_from_robot.yaw = 0;
  return shots;
}

inline Accuracy AccuracyOf(const server::Evaluation& evaluation) {
  return MeasureAccuracy(evaluation.tally.outcomes, evaluation.judged_by);
}

}  // namespace bearings
