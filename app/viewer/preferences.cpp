#include "app/viewer/preferences.hpp"

#include "core/error.hpp"
#include "core/shot.hpp"
#include "io/json.hpp"
#include "io/output_file.hpp"
#include "io/text_file.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cstdlib>

namespace raydepth::app {
namespace {

namespace fs = std::filesystem;

constexpr int format_version = 1;

/// By the XDG Base Directory Specification. It is empty for a user with no home.
fs::path preferences_path() {
    for (const auto& [variable, folder] : {std::pair{"XDG_CONFIG_HOME", "raydepth"}, {"HOME", ".config/raydepth"}}) {
        if (const char* base = std::getenv(variable); base != nullptr && base[0] == '/')
            return fs::path(base) / folder / "preferences.json";
    }
    return {};
}

glm::ivec2 size_in(const io::Json& json) {
    return glm::clamp(glm::dvec2(json.at(0).get<double>(), json.at(1).get<double>()), 1.0, double{max_image_side});
}

} // namespace

Preferences Preferences::read() {
    const fs::path path = preferences_path();
    Preferences read;
    if (std::error_code absent; !fs::exists(path, absent)) return read;
    try {
        const io::Json json = io::Json::parse(io::read_text(path, 1));
        if (json.at("version") != format_version) throw Error("it is of another version");
        if (json.contains("window_size")) read.window_size = size_in(json["window_size"]);
        if (json.contains("export_size")) read.export_size = size_in(json["export_size"]);
        read.zoom = std::clamp(json.value("zoom", read.zoom), least_zoom, most_zoom);
        read.page = from_name<Page>(json.value("page", "")).value_or(read.page);
        read.depth_colours = from_name<ColourMap>(json.value("depth_colours", ""));
    } catch (const std::exception& error) {
        throw Error("{} is not used, and is left as it is; delete it to start afresh ({})", path.string(),
                    error.what());
    }
    return read;
}

void Preferences::save() const {
    const fs::path path = preferences_path();
    if (path.empty()) return;
    io::Json json{{"version", format_version},
                  {"zoom", zoom},
                  {"page", name_of(page)},
                  {"export_size", io::to_json(export_size)}};
    if (window_size) json["window_size"] = io::to_json(*window_size);
    if (depth_colours) json["depth_colours"] = name_of(*depth_colours);
    fs::create_directories(path.parent_path());
    io::write_text(path, json.dump(2) + "\n");
}

} // namespace raydepth::app
