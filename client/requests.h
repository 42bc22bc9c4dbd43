#pragma once

#include "client/outbox.h"
#include "client/robot.h"
#include "proto/forward.h"

// Between the library's structs and the API's messages.
namespace bearings::client {

void WriteOpenSession(const RobotOptions& options, v1::OpenSession* open);

/// Changes `open` so that it resumes the session that it has opened, in the same coordinates and with the
/// same cameras, whatever the model becomes.
void PrepareToResume(const v1::SessionOpened& opened, v1::OpenSession* open);

/// A raw frame is compressed if `jpeg_quality` is not 0.
void WriteRequest(Outgoing outgoing, const v1::SessionOpened& opened, int jpeg_quality,
                  v1::LocalizeRequest* request);

/// Completes a reply from Outbox::Answered.
void ReadAnswer(const v1::Answer& answer, Reply& reply);

}  // namespace bearings::client
