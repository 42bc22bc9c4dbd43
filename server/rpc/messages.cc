#include "server/rpc/messages.h"

#include "bearings/v1/localization.pb.h"
#include "bearings/v1/models.pb.h"
#include "core/map/model.h"
#include "proto/convert.h"
#include "server/text.h"

namespace bearings::server {
namespace {

constexpr int kDefaultHeadings = 24;
constexpr int kMaxHeadings = 360;
constexpr size_t kMaxTableCells = 4'000'000;

static_assert(static_cast<int>(ModelNotice::kRemoved) == v1::MODEL_NOTICE_REMOVED);

}  // namespace

ModelChoice ReadModelChoice(const v1::ModelChoice& choice) {
  return {choice.name(), choice.version(), choice.map_id(), choice.candidate()};
}

absl::StatusOr<RobotSetup> ReadRobotSetup(const v1::RobotSetup& setup) {
  if (setup.cameras_size() > kMaxCameras) {
    return Invalid("the robot has %d cameras, over the limit of %d", setup.cameras_size(), kMaxCameras);
  }
  RobotSetup out;
  for (const v1::Camera& camera : setup.cameras()) {
    ASSIGN_OR_RETURN(out.options.cameras.emplace_back(), FromProto(camera));
    out.as_in_survey.push_back(camera.has_as_in_survey());
  }
  out.options.odometry_noise = FromProto(setup.odometry_noise());
  out.options.turn = FromProto(setup.turn());
  out.options.decision.marginalize_headings = setup.decision().marginalize_headings();
  if (setup.has_posterior_places()) out.options.posterior_places = setup.posterior_places();
  if (setup.decision().has_required_confidence()) {
    out.required_confidence = setup.decision().required_confidence();
  }
  return out;
}

absl::StatusOr<SessionRequest> ReadOpenSession(const v1::OpenSession& open, std::string identity) {
  ASSIGN_OR_RETURN(RobotSetup setup, ReadRobotSetup(open.setup()));
  SessionRequest request{.identity = std::move(identity),
                         .robot_id = open.robot_id(),
                         .resume_token = open.resume_token(),
                         .model = ReadModelChoice(open.model()),
                         .setup = std::move(setup),
                         .recorded_belief = open.recorded_belief()};
  if (open.has_prior()) request.prior = FromProto(open.prior());
  return request;
}

ImageBytes ReadImage(const v1::Image& image) {
  if (!image.has_raw()) return {.bytes = image.data()};
  const v1::RawLayout& raw = image.raw();
  // An empty encoding would mean a file.
  const std::string_view encoding = raw.encoding().empty() ? std::string_view("(none)") : raw.encoding();
  return {image.data(), encoding.substr(0, kMaxNameBytes), FromProto(raw.size()), raw.stride()};
}

Frame ReadFrame(const v1::Frame& frame) {
  Frame out{.sequence = frame.sequence(), .camera = frame.camera()};
  if (frame.has_capture_time_ns()) out.time_s = bearings::ToSeconds(frame.capture_time_ns());
  if (frame.has_image()) out.image = ReadImage(frame.image());
  if (frame.has_odometry()) {
    out.odometry = Odometry{FromProto(frame.odometry().odom_from_robot()), frame.odometry().epoch()};
  }
  return out;
}

absl::StatusOr<int> ReadGetTable(const v1::GetTable& request, const Model& model) {
  const int headings = request.headings() == 0 ? kDefaultHeadings : request.headings();
  const int most = std::min<size_t>(kMaxHeadings, kMaxTableCells / model.map().places().size());
  if (headings < 1 || headings > most) {
    return Invalid("the table's headings is %d, outside 1..%d for this model", headings, most);
  }
  return headings;
}

void WriteModelVersion(const std::string& name, const Model& model, v1::ModelVersion* out) {
  out->set_name(name);
  out->set_version(model.version());
  out->set_map_id(AsUtf8(model.map().info().id));
}

void WriteModelInfo(const Model& model, v1::ModelInfo* out) {
  const MapInfo& info = model.map().info();
  out->set_version(model.version());
  out->set_map_id(AsUtf8(info.id));
  out->set_method(model.method_name());
  out->set_view_count(model.map().view_count());
  out->set_place_count(model.map().places().size());
  out->set_tolerance(info.tolerance);
  out->set_metric(info.metric);
  out->set_headings_known(info.headings_known);
  out->set_has_geometry(model.method().traits().has_geometry);
  ToProto(model.survey_camera(), out->mutable_survey_camera());
  ToProto(model.method().traits().frame_size, out->mutable_frame_size());
  for (const auto& [name, value] : model.method().Details()) (*out->mutable_details())[name] = AsUtf8(value);
}

void WriteAnswer(const Answer& answer, const std::string& model_name, const Model& model, ModelNotice notice,
                 v1::Answer* out) {
  const Map& map = model.map();
  ToProto(answer, out);
  WriteModelVersion(model_name, model, out->mutable_model());
  out->set_model_notice(static_cast<v1::ModelNotice>(notice));
  if (out->has_fault()) out->mutable_fault()->set_detail(AsUtf8(answer.fault_detail));
  for (v1::PlaceProbability& bar : *out->mutable_posterior()->mutable_places()) {
    const Place& place = map.places()[bar.place()];
    bar.set_name(AsUtf8(place.name));
    bar.set_x(place.x);
    bar.set_y(place.y);
  }
  if (answer.estimate && answer.estimate->view >= 0) {
    v1::View* view = out->mutable_estimate()->mutable_view();
    view->set_id(map.view(answer.estimate->view).id);
    view->set_image(AsUtf8(map.SourceName(answer.estimate->view)));
  }
}

void WriteTable(const PosteriorTable& table, const std::string& model_name, const Model& model,
                v1::PosteriorTable* out) {
  WriteModelVersion(model_name, model, out->mutable_model());
  out->set_headings(table.headings);
  out->mutable_probabilities()->Assign(table.probabilities.begin(), table.probabilities.end());
  out->set_nowhere(table.nowhere);
}

}  // namespace bearings::server
