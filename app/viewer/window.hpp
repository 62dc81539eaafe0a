#pragma once

#include "core/owned.hpp"

#include <GLFW/glfw3.h>
#include <glm/vec2.hpp>
#include <imgui.h>
#include <implot.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace raydepth::app {

/// The window, with its OpenGL and Dear ImGui contexts.
class Window {
public:
    /// Throws NoDisplay where none can be opened.
    /// A size that is only `remembered` gives way to a smaller screen.
    Window(std::optional<glm::ivec2> size, std::optional<glm::ivec2> remembered);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    /// Sleeps until there is a reason to draw, or for `at_most_s`.
    void wait(std::optional<double> at_most_s);
    /// Text and panels are `zoom` times the size that the monitor asks for.
    void begin_frame(float zoom);
    /// Draws the interface over whatever has been drawn.
    static void draw_interface();
    void swap() { glfwSwapBuffers(window_.get()); }

    bool should_close() const { return glfwWindowShouldClose(window_.get()) == GLFW_TRUE; }
    bool is_visible() const;
    glm::ivec2 size() const;
    glm::ivec2 framebuffer_size() const;
    void set_title(const std::string& title);
    std::vector<std::string> take_dropped() { return std::exchange(dropped_, {}); }

private:
    struct Library {
        Library();
        Library(const Library&) = delete;
        Library& operator=(const Library&) = delete;
        ~Library() { glfwTerminate(); }
    };

    Library library_;
    Owned<GLFWwindow, glfwDestroyWindow> window_;
    Owned<ImGuiContext, ImGui::DestroyContext> imgui_;
    Owned<ImPlotContext, ImPlot::DestroyContext> implot_;
    std::vector<std::string> dropped_;
    std::string title_;
    float scale_ = 0;
    int frames_owed_ = 0;
};

} // namespace raydepth::app
