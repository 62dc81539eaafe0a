#pragma once

#include "tests/support/driven_window.hpp"
#include "tests/support/needs.hpp"

#include <memory>

namespace raydepth::test {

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
