#pragma once

// The API's messages by name only, which keeps protobuf out of our headers.
// NOLINTBEGIN(bugprone-forward-declaration-namespace): the core has structs with the same names.
namespace bearings::v1 {

class Answer;
class Camera;
class Covariance;
class Frame;
class GetModelRequest;
class GetModelResponse;
class GetTable;
class Image;
class ListModelsResponse;
class ListSessionsResponse;
class LocalizeRequest;
class LocalizeResponse;
class LocateRequest;
class LocateResponse;
class ModelChoice;
class ModelInfo;
class ModelVersion;
class OdometryNoise;
class OpenSession;
class Pose;
class PosteriorTable;
class Prior;
class RobotSetup;
class SessionOpened;
class Size;
class TurnOptions;

}  // namespace bearings::v1
// NOLINTEND(bugprone-forward-declaration-namespace)
