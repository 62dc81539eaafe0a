#include "tests/support/driven_window.hpp"

#include "core/stopwatch.hpp"
#include "io/text.hpp"
#include "tests/support/needs.hpp"

#include <cstdlib>
#include <thread>

namespace raydepth::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

bool comes_true(const std::function<bool()>& condition) {
    constexpr double patience_ms = 40000;
    for (const Stopwatch watch; watch.elapsed_ms() < patience_ms; std::this_thread::sleep_for(30ms)) {
        if (condition()) return true;
    }
    return false;
}

} // namespace

bool Screen::can_start() {
    return run({"sh", "-c", "command -v Xvfb && command -v xdotool"}).status == 0;
}

Screen::Screen() {
    if (const char* given = std::getenv("RAYDEPTH_TEST_DISPLAY")) {
        name_ = given;
        return;
    }
    const Process& server = server_.emplace(
        Words{"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1920x1200x24"});
    if (!comes_true([&] { return server.out().ends_with('\n'); })) throw Error("Xvfb did not start: {}", server.err());
    name_ = fmt::format(":{}", io::trimmed(server.out()));
}

Words Screen::running(const Words& command) const {
    return joined({"env", "-u", "WAYLAND_DISPLAY", "DISPLAY=" + name_, "XDG_CONFIG_HOME=" + config.path().string()},
                  command);
}

DrivenWindow::DrivenWindow(const Screen& screen, const Words& arguments)
    : screen_(&screen), viewer_(screen.running(joined({program_folder() / "raydepth"}, arguments)), folder.path()) {}

std::string DrivenWindow::xdotool(const Words& arguments) const {
    return std::string(io::trimmed(run(screen_->running(joined({"xdotool"}, arguments))).out));
}

void DrivenWindow::wait_for(const std::string& name) {
    const auto is_open = [&] {
        window_ = xdotool({"search", "--all", "--onlyvisible", "--pid", std::to_string(viewer_.id()), "--name", name});
        return !window_.empty();
    };
    if (!comes_true(is_open)) throw Error("the viewer did not open {}: {}", name, viewer_.err());
    xdotool({"windowfocus", "--sync", window_});
}

void DrivenWindow::keys(const Words& names) {
    xdotool(joined({"key"}, names));
}

void DrivenWindow::enter(const std::string& text) {
    xdotool({"type", "--", text});
    keys({"Return"});
}

void DrivenWindow::move_to(glm::ivec2 at) {
    xdotool({"mousemove", "--window", window_, std::to_string(at.x), std::to_string(at.y)});
}

void DrivenWindow::click(glm::ivec2 at, int button) {
    move_to(at);
    xdotool({"click", std::to_string(button)});
}

void DrivenWindow::double_click(glm::ivec2 at) {
    hover(at);
    xdotool({"click", "--repeat", "2", "--delay", "1", "1"});
}

void DrivenWindow::hover(glm::ivec2 at) {
    // The window takes events in order, and lets a frame pass between a move and a key.
    move_to(at);
    keys({"shift"});
}

void DrivenWindow::click_tab(glm::ivec2 at) {
    hover(at);
    click(at);
    keys({"shift"});
}

void DrivenWindow::drag(glm::ivec2 from, glm::ivec2 to, int button) {
    move_to(from);
    xdotool({"mousedown", std::to_string(button)});
    for (int step = 1; step <= 4; ++step) move_to(from + (to - from) * step / 4);
    xdotool({"mouseup", std::to_string(button)});
}

void DrivenWindow::drag_widget(glm::ivec2 from, glm::ivec2 to) {
    hover(from);
    xdotool({"mousedown", "1"});
    for (const glm::ivec2 at : {from, (from + to) / 2, to, to}) hover(at);
    xdotool({"mouseup", "1"});
}

void DrivenWindow::hold(const std::string& key, const std::function<void()>& meanwhile) {
    xdotool({"keydown", key});
    meanwhile();
    xdotool({"keyup", key});
}

void DrivenWindow::open_by_dialog(const std::string& path) {
    keys({"o"});
    wait_for("^Open - ");
    enter(path);
}

void DrivenWindow::resize(glm::ivec2 size) {
    xdotool({"windowsize", "--sync", window_, std::to_string(size.x), std::to_string(size.y)});
}

fs::path DrivenWindow::last_picture() const {
    return folder / fmt::format("raydepth-{:04}.png", screenshots_);
}

fs::path DrivenWindow::picture() {
    ++screenshots_;
    keys({"s"});
    return once_written(last_picture());
}

SavedMap DrivenWindow::screenshot() {
    return SavedMap(once_written(picture().replace_extension(".mha")));
}

fs::path DrivenWindow::saved(const std::string& extension) const {
    return once_written(folder / ("raydepth-0001" + extension));
}

fs::path DrivenWindow::once_written(const fs::path& path) const {
    if (!comes_true([&] { return fs::exists(path) && fs::file_size(path) > 0; }))
        throw Error("{} was not saved: {}", path.filename().string(), viewer_.err());
    return path;
}

long DrivenWindow::cpu_ticks() const {
    const std::string status = read_file(fmt::format("/proc/{}/stat", viewer_.id()));
    const std::vector<std::string_view> fields = io::split(status, " ");
    return std::stol(std::string(fields.at(13))) + std::stol(std::string(fields.at(14)));
}

Finished DrivenWindow::quit() {
    keys({"ctrl+q"});
    return viewer_.wait();
}

} // namespace raydepth::test
