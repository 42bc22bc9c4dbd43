#include "server/flags/flags.h"

int main(int argc, char** argv) {
  namespace server = bearings::server;
  server::TrainCommand train;
  server::ReviseCommand revise;
  server::InspectCommand inspect;
  server::EvaluateCommand evaluate;
  server::ServeOptions serve;
  server::CredentialsOptions credentials;
  std::string health;
  bearings::terminal::CommandLine line("bearings-server", "Trains maps, and localizes robots in them.");
  server::AddTrain(line, train);
  server::AddRevise(line, revise);
  server::AddInspect(line, inspect);
  server::AddEvaluate(line, evaluate);
  server::AddServe(line, serve);
  server::AddCredentials(line, credentials);
  server::AddHealth(line, health);
  server::AddVectorLimit(line.app());
  return line.Run(argc, argv);
}
