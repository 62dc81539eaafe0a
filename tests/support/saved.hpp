#pragma once

#include "core/shot.hpp"
#include "io/maps/png.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace raydepth::test {

/// A MetaImage that raydepth wrote, read back.
struct SavedMap {
    explicit SavedMap(const std::filesystem::path& path);

    std::string field(const std::string& key) const;
    /// The shot that its recorded options describe.
    Shot shot() const;

    std::string bytes;
    std::vector<float> depth_mm;
};

io::Picture read_png(const std::filesystem::path& path);

} // namespace raydepth::test
