#pragma once

#include "bearings/v1/localization.grpc.pb.h"

namespace bearings::server {

/// Gives the generated class a name that can be declared without gRPC's headers.
class RobotService final : public v1::LocalizationService::AsyncService {};

}  // namespace bearings::server
