#include "server/sessions/saved_session.h"

#include "core/map/sections.h"

namespace bearings::server {

std::string SavedSession::Serialize() const {
  Sections sections;
  sections.PutText("session.map_id", map_id);
  sections.PutText("session.belief", belief);
  return sections.Serialize();
}

absl::StatusOr<SavedSession> SavedSession::Parse(std::string bytes) {
  ASSIGN_OR_RETURN(const Sections sections, Sections::Parse(std::move(bytes)));
  SavedSession saved;
  ASSIGN_OR_RETURN(saved.map_id, sections.Text("session.map_id"));
  ASSIGN_OR_RETURN(saved.belief, sections.Text("session.belief"));
  return saved;
}

}  // namespace bearings::server
