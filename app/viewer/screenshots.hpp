#pragma once

#include "app/viewer/job.hpp"
#include "app/viewer/state.hpp"

#include <filesystem>

namespace raydepth::app {

/// Saves the picture with its float map, or the depth volume, under new names in the background.
class Screenshots {
public:
    /// A request for a picture waits until the screen shows a full-quality frame, and saves that very frame.
    void take_if_wanted(State& state);
    /// Says how the last one went, once it is known.
    void report(State& state);

private:
    void save_picture(const State& state);
    void save_depth_volume(const State& state);

    Job<std::string> saving_;
};

/// Saves what has been drawn of the whole window. Call it before the swap.
void save_window(const std::filesystem::path& path, glm::ivec2 size);

} // namespace raydepth::app
