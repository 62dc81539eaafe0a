#pragma once

#include "tests/support/driven_window.hpp"
#include "tests/support/needs.hpp"

#include <algorithm>
#include <memory>

namespace raydepth::test {

// Places in a window of 1280x720, with one view maximised.
inline constexpr glm::ivec2 picture_corner(0, 41), picture_size(950, 650), picture_centre(475, 366);
inline constexpr glm::ivec2 first_row(1170, 125); ///< Of any page, in its right column.

inline glm::ivec2 page_button(std::string_view name) {
    constexpr std::array<std::string_view, 8> names{"Launch", "Picture", "Beam", "CT",
                                                    "Slices", "Crop",    "Plan", "Compare"};
    const auto at = static_cast<int>(std::ranges::find(names, name) - names.begin());
    return {1000 + 76 * (at % 4), 65 + 26 * (at / 4)};
}

/// The real window, at 1280x720, on a real X server.
class WindowTest : public testing::Test {
protected:
    void SetUp() override {
        RAYDEPTH_NEED("window", Screen::can_start(), "Xvfb and xdotool");
        screen_ = std::make_unique<Screen>();
    }

    const Screen& screen() const { return *screen_; }

    DrivenWindow& open_window(const std::string& input, const Words& options) {
        window_ = std::make_unique<DrivenWindow>(screen(), joined({input, "--size", "1280x720"}, options));
        window_->wait_for(std::filesystem::path(input).filename().string() + " - ");
        return *window_;
    }

    /// The whole window, as --screenshot saves it.
    io::Picture whole_window(const Words& arguments) const {
        const Scratch folder;
        const Words command{program_folder() / "raydepth", "--size", "1280x720", "--screenshot", "window.png"};
        const Finished viewer = run(screen().running(joined(command, arguments)), folder.path());
        EXPECT_EQ(viewer.status, 0) << viewer.err;
        return read_png(folder / "window.png");
    }

private:
    std::unique_ptr<Screen> screen_;
    std::unique_ptr<DrivenWindow> window_;
};

} // namespace raydepth::test
