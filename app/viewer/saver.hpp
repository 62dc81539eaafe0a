#pragma once

#include "app/viewer/job.hpp"
#include "app/viewer/state.hpp"

#include <filesystem>

namespace raydepth::app {

/// Saves what the user has asked for, in the background, one thing at a time.
class Saver {
public:
    /// A request for the picture on screen waits until that is a full-quality frame, and saves that very frame.
    void take_if_wanted(State& state);
    /// Says how the last one went, once it is known.
    void report(State& state);

private:
    void save_picture(const State& state);
    void save_export(const State& state, const Export& wanted);
    void save_depth_volume(const State& state);
    void save_mesh(const State& state);

    Job<std::string> saving_;
};

/// Saves what has been drawn of the whole window. Call it before the swap.
void save_window(const std::filesystem::path& path, glm::ivec2 size);

} // namespace raydepth::app
