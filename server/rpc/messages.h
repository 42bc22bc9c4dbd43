#pragma once

#include <absl/status/statusor.h>

#include <string>

#include "proto/forward.h"
#include "server/sessions/session_table.h"

// The conversions that only the server needs, since they involve a model or a session.
namespace bearings::server {

ModelChoice ReadModelChoice(const v1::ModelChoice& choice);
absl::StatusOr<RobotSetup> ReadRobotSetup(const v1::RobotSetup& setup);
absl::StatusOr<SessionRequest> ReadOpenSession(const v1::OpenSession& open, std::string identity);
/// Both borrow the message's bytes.
ImageBytes ReadImage(const v1::Image& image);
Frame ReadFrame(const v1::Frame& frame);
/// The number of headings, if a table with that many is within the limits.
absl::StatusOr<int> ReadGetTable(const v1::GetTable& request, const Model& model);

void WriteModelVersion(const std::string& name, const Model& model, v1::ModelVersion* out);
void WriteModelInfo(const Model& model, v1::ModelInfo* out);
void WriteAnswer(const Answer& answer, const std::string& model_name, const Model& model, ModelNotice notice,
                 v1::Answer* out);
void WriteTable(const PosteriorTable& table, const std::string& model_name, const Model& model,
                v1::PosteriorTable* out);

}  // namespace bearings::server
