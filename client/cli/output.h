#pragma once

#include <string>
#include <vector>

#include "proto/forward.h"

namespace google::protobuf {
class Message;
}

namespace bearings::cli {

/// With the API's own field names, and with zeros spelt out.
void PrintJson(const google::protobuf::Message& message);

/// Columns as wide as their widest cells. The first row is the heading.
void PrintTable(const std::vector<std::vector<std::string>>& rows);

/// Such as "turn left 40°"; empty if there is no advice.
std::string AdviceText(const v1::Answer& answer);

}  // namespace bearings::cli
