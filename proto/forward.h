#pragma once

// The API's messages by name only, which keeps protobuf out of our headers.
namespace bearings::v1 {

class ActivateModelRequest;
class Answer;
class Camera;
class CommandResult;
class Covariance;
class DecisionOptions;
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
class PullModelRequest;
class RemoveModelRequest;
class RobotSetup;
class SessionOpened;
class Size;
class TurnOptions;

}  // namespace bearings::v1
