#pragma once

#include "tests/support/process.hpp"
#include "tests/support/saved.hpp"

#include <functional>
#include <optional>

namespace raydepth::test {

/// An X server of the test's own, or the one that RAYDEPTH_TEST_DISPLAY names.
class Screen {
public:
    static bool can_start();

    Screen();
    /// `command`, made to run on this screen.
    Words running(const Words& command) const;

    Scratch config; ///< Where its programs keep their preferences.

private:
    std::optional<Process> server_;
    std::string name_;
};

/// The real viewer, worked with real mouse and key events.
class DrivenWindow {
public:
    DrivenWindow(const Screen& screen, const Words& arguments);

    /// Returns once the window's title matches `name`.
    void wait_for(const std::string& name);

    void keys(const Words& names);
    void enter(const std::string& text);
    void click(glm::ivec2 at, int button = 1);
    void double_click(glm::ivec2 at);
    void hover(glm::ivec2 at);
    /// A tab takes a click only once it has been hovered over.
    void click_tab(glm::ivec2 at);
    void drag(glm::ivec2 from, glm::ivec2 to, int button = 1);
    /// A widget follows the mouse only in frames that find the button down.
    void drag_widget(glm::ivec2 from, glm::ivec2 to);
    void hold(const std::string& key, const std::function<void()>& meanwhile);
    void open_by_dialog(const std::string& path);
    void resize(glm::ivec2 size);

    /// Presses S, and reads what that saved.
    SavedMap screenshot();
    /// The same where a mode has no values to save.
    std::filesystem::path picture();
    std::filesystem::path last_picture() const;
    /// Waits for the first file with that extension to be saved.
    std::filesystem::path saved(const std::string& extension) const;

    /// Clock ticks of CPU time that the viewer has used.
    long cpu_ticks() const;
    Finished quit();

    Scratch folder;

private:
    std::string xdotool(const Words& arguments) const;
    void move_to(glm::ivec2 at);
    std::filesystem::path once_written(const std::filesystem::path& path) const;

    const Screen* screen_;
    Process viewer_;
    std::string window_;
    int screenshots_ = 0;
};

} // namespace raydepth::test
