#pragma once

#include <string>

#include "client/terminal/command_line.h"
#include "server/commands/credentials.h"
#include "server/commands/evaluate.h"
#include "server/commands/inspect.h"
#include "server/commands/serve.h"
#include "server/commands/train.h"

namespace bearings::server {

// Each adds a command, whose flags fill in the second argument. That must last until the line has run.
// They are in two files rather than one each, because CLI11 compiles slowly.

// For making and judging models.
void AddTrain(terminal::CommandLine& line, TrainCommand& train);
void AddRevise(terminal::CommandLine& line, ReviseCommand& revise);
void AddInspect(terminal::CommandLine& line, InspectCommand& inspect);
void AddEvaluate(terminal::CommandLine& line, EvaluateCommand& evaluate);

// For running a server.
void AddServe(terminal::CommandLine& line, ServeOptions& serve);
void AddCredentials(terminal::CommandLine& line, CredentialsOptions& options);
void AddHealth(terminal::CommandLine& line, std::string& http);

/// --no-avx512, which goes before any command.
void AddVectorLimit(CLI::App& app);

}  // namespace bearings::server
