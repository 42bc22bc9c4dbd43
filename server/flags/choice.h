#pragma once

#include <CLI/CLI.hpp>

#include <map>
#include <string>

namespace bearings::server {

/// A flag that takes one of some names, and gives `target` the value that goes with it. Both `target` and
/// `choices` must last until the line has run.
template <typename Value, typename Target>
CLI::Option* AddChoice(CLI::App& app, const std::string& flag, Target& target,
                       const std::map<std::string, Value>& choices, const std::string& help) {
  const auto set = [&target, &choices](const std::string& name) { target = choices.at(name); };
  return app.add_option_function<std::string>(flag, set, help)->check(CLI::IsMember(choices));
}

}  // namespace bearings::server
