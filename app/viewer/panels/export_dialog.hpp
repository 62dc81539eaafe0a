#pragma once

#include "app/viewer/state.hpp"

#include <string>

namespace raydepth::app {

/// Asks for the name and size of an image, and hands it to the Saver.
class ExportDialog {
public:
    void draw(State& state);

private:
    /// Empty, with `problem_` set, if it cannot be saved under that name.
    std::optional<Export> checked(const State& state);

    std::string name_ = "picture.png";
    bool annotated_ = true;
    std::string problem_;
};

} // namespace raydepth::app
