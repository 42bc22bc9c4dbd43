#pragma once

#include <string>
#include <string_view>

namespace bearings::server {

/// One HTML document that needs no other file: assets/NAME.html and NAME.js, with the style and the scripts
/// that all pages share, and `json` for them to show.
///
/// Users' text reaches a page only as JSON, and the page's policy lets no script run but its own, none turn
/// text into markup, and nothing load from elsewhere.
std::string MakePage(const std::string& name, std::string_view json = "null");

}  // namespace bearings::server
