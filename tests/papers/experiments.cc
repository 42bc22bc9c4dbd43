// papers_experiments [SURVEY.csv FRAMES.csv]: repeats the papers' experiments, and prints the results as JSON
// for experiments.py. With two manifests of panoramas it gives only their risk curves.

#include <iostream>
#include <nlohmann/json.hpp>

#include "core/features/supervised/fit.h"
#include "core/features/supervised/row_spectra.h"
#include "core/features/supervised/stored.h"
#include "core/formats/files.h"
#include "core/image/resize.h"
#include "tests/papers/sites.h"

namespace bearings {
namespace {

using Json = nlohmann::ordered_json;

struct GridSize {
  double spacing;
  int headings;
  sim::Area area;
  double tolerance;  ///< The nearest place is always within it.
};

constexpr GridSize kCoarse{1, 18, {1.5, 1.5, 3, 2}, 0.75}, kFine{0.5, 24, {1, 2, 4, 1}, 0.5};
constexpr int kRooms = 4, kEpisodes = 50, kPanoramas = 300, kFeatures = 10;

/// Without the crates that would stand on the grid.
sim::Site Room(const GridSize& size, uint64_t seed) {
  sim::Site site = sim::MakeRooms({.columns = 1, .seed = seed});
  const double x = size.area.x, y = size.area.y, width = size.area.width, height = size.area.height;
  std::erase_if(site.boxes, [&](const sim::Box& box) {
    return box.DistanceTo(std::clamp<double>(box.low[0], x, x + width),
                          std::clamp<double>(box.low[1], y, y + height)) <= sim::kClearance;
  });
  return site;
}

struct GridSite {
  GridSite(const GridSize& size, uint64_t room)
      : site(Room(size, room)),
        survey({site, kForwardCamera, {160, 120}},
               sim::PlanGrid(site, size.spacing, size.headings, size.area)),
        episodes({site, kForwardCamera, {160, 120}, {.seed = 1}},
                 sim::PlanEpisodes(site, kEpisodes, size.headings, {.seed = room}, size.area)) {}

  sim::Site site;
  Recorded survey, episodes;
};

LocalizerOptions PapersRule(const GridSize& size, double confidence) {
  return {.turn = {.fixed_turn_rad = 2 * kPi / size.headings},
          .decision = {.required_confidence = confidence, .marginalize_headings = true}};
}

/// A row for each grid, room, method and rule.
Json Classification() {
  Json rows;
  for (const GridSize& size : {kCoarse, kFine}) {
    for (int room = 0; room < kRooms; ++room) {
      const GridSite site(size, room);
      for (const std::string method : {"pca", "apex", "kpca"}) {
        for (const bool papers : {true, false}) {
          TrainOptions options = site.survey.Options(method + (papers ? " covariance=literal gate=off" : ""));
          options.tolerance = size.tolerance;
          const server::RunOptions run{server::RunMode::kActive,
                                       papers ? PapersRule(size, 0.5) : LocalizerOptions{}};
          server::Evaluation result =
              server::TrainAndEvaluate(site.survey.manifest(), options, site.episodes.manifest(), run)
                  .value();
          result.judged_by.headings = false;  // The paper finds places only.
          rows.push_back({{"spacing", size.spacing},
                          {"views", site.survey.manifest().rows.size()},
                          {"method", method},
                          {"papers_rule", papers},
                          {"right", AccuracyOf(result).claimed_pct},
                          {"accepted", 100.0 * result.tally.fixes / kEpisodes},
                          {"frames", 1.0 * result.tally.frames / kEpisodes},
                          {"components", *result.components},
                          {"training_s", *result.training_s}});
        }
      }
    }
  }
  return rows;
}

/// The belief in each place after each frame of the first episode that takes four frames or more.
Json Posteriors() {
  const GridSite site(kFine, 0);
  const auto model = site.survey.TrainModel("kpca gate=off");
  const Map& map = model->map();
  server::RunOptions run{server::RunMode::kActive, PapersRule(kFine, 0.9)};
  run.localizer.posterior_places = map.places().size();
  std::map<int, Json> episodes;
  run.on_answer = [&](const ManifestRow& row, const Answer& answer) {
    std::vector<double> beliefs(map.places().size());
    for (const PlaceProbability& place : answer.posterior.places) beliefs[place.place] = place.probability;
    Json& episode = episodes[std::stoi(row.episode)];
    episode["nearest_place"] = map.view(map.NearestView(*row.pose, 1, 0)).place;
    episode["beliefs"].push_back(beliefs);
  };
  server::RunFrames(model, site.episodes.manifest(), run).value();
  const auto found =
      std::ranges::find_if(episodes, [](const auto& entry) { return entry.second["beliefs"].size() >= 4; });
  return (found != episodes.end() ? found : episodes.begin())->second;
}

Examples Load(const Manifest& manifest, bool spectra) {
  const int count = manifest.rows.size();
  Examples examples{Matrix(spectra ? kMagnitudesSize : kPanoramaSize.width * kPanoramaSize.height, count),
                    Matrix(count, 2)};
  for (int i = 0; i < count; ++i) {
    const ManifestRow& row = manifest.rows[i];
    const GreyImage image =
        Resize(Decode({ReadFile(row.path, kMaxImageBytes).value()}).value().grey, kPanoramaSize);
    examples.inputs.col(i) = spectra ? Magnitudes(RowSpectra(image)) : PixelInput(image);
    examples.positions.row(i) << row.pose.value().x, row.pose.value().y;
  }
  return examples;
}

std::vector<float> List(const Vector& values) { return {values.begin(), values.end()}; }

/// For each recipe: the risk against the number of features, and the first feature's values.
Json Risks(const Manifest& survey, const Manifest& frames, bool spectra) {
  Examples train = Load(survey, spectra), test = Load(frames, spectra);
  Json result{{"survey_y", List(train.positions.col(1))}, {"frames_y", List(test.positions.col(1))}};
  const int count = train.positions.rows();
  const Eigen::RowVectorXf mean = train.positions.colwise().mean();
  const Eigen::RowVectorXf deviation = (train.positions.rowwise() - mean).colwise().norm() / std::sqrt(count);
  for (Matrix* positions : {&train.positions, &test.positions}) {
    *positions = (positions->rowwise() - mean) * deviation.cwiseInverse().asDiagonal();
  }
  std::vector<int> folds(count);
  for (int i = 0; i < count; ++i) folds[i] = i % kFolds;

  Recipe papers = kPapersRecipe;
  papers.stop_early = false;
  const std::pair<const char*, Recipe> recipes[] = {{"paper", papers},
                                                    {"paper's PCA", {.shrink = false, .supervised = false}},
                                                    {"default", {}},
                                                    {"refined", {.refine = true}},
                                                    {"shrunk PCA", {.supervised = false}}};
  for (const auto& [name, recipe] : recipes) {
    Json& curves = result["recipes"][name];
    for (int features = 1; features <= kFeatures; ++features) {
      const Basis basis = FitFeatures(train, features, recipe).value();
      const float papers_width = KernelWidth(count);
      const float width = recipe.shrink
                              ? CrossValidate(train, folds, features, features, recipe, {}).value().width
                              : papers_width;
      curves["training"].push_back(
          HeldOutRisks(basis, train.positions, train, {&papers_width, 1})(features - 1, 0));
      curves["held_out"].push_back(HeldOutRisks(basis, train.positions, test, {&width, 1})(features - 1, 0));
      if (features > 1) continue;
      curves["survey_feature"] = List(basis.features.row(0));
      curves["frames_feature"] = List(InnerProducts(test.inputs.colwise() - basis.mean, basis.weights));
    }
  }
  return result;
}

Json Experiments() {
  const sim::Site site = sim::MakeRooms();
  const auto record = [&](const sim::Conditions& conditions, bool aligned) {
    const std::vector<sim::Shot> shots = sim::PlanScatter(site, kPanoramas, conditions.seed);
    return Recorded({site, kPanoramicCamera, kPanoramaSize, conditions},
                    aligned ? AllFacingEast(shots) : shots);
  };
  const Recorded survey = record({.seed = 1}, true), aligned = record({.seed = 2}, true);
  const Recorded turned = record({.relighting = 1, .passers_by = 0.2, .seed = 3}, false);
  Json served;
  for (const auto& [method, frames] :
       {std::pair("supervised recipe=paper", &aligned), {"supervised", &aligned}, {"supervised", &turned}}) {
    const auto result =
        server::TrainAndEvaluate(survey.manifest(), survey.Options(method), frames->manifest(), {}).value();
    Json& row = served.emplace_back(Json::parse(server::ComparisonJson({&result, 1}))[0]);
    row["model"] = method;
    row["aligned"] = frames == &aligned;
  }
  return {{"classification", Classification()},
          {"posteriors", Posteriors()},
          {"pixels", Risks(survey.manifest(), aligned.manifest(), false)},
          {"spectra", Risks(survey.manifest(), turned.manifest(), true)},
          {"served", served}};
}

}  // namespace
}  // namespace bearings

int main(int argc, char** argv) {
  using bearings::ReadManifest;
  std::cout << (argc == 3
                    ? bearings::Risks(ReadManifest(argv[1]).value(), ReadManifest(argv[2]).value(), true)
                    : bearings::Experiments())
            << '\n';
}
