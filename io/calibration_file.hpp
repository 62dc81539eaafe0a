#pragma once

#include "core/calibration.hpp"

#include <string>
#include <string_view>

namespace raydepth::io {

/// A built-in table by its name, or else the table in that file.
Calibration read_calibration(const std::string& name_or_path);

/// Parses two columns, HU and density. Throws Error, with the line's number, for anything that is not clearly that.
Calibration parse_calibration(std::string_view text, std::string name);

} // namespace raydepth::io
