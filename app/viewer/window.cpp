#include "app/viewer/window.hpp"

#include "app/viewer/theme.hpp"
#include "app/viewer/viewer.hpp"
#include "embedded/font.hpp"

#include <glad/glad.h>
#include <glm/common.hpp>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <cstdlib>
#include <filesystem>

namespace raydepth::app {
namespace {

/// Dear ImGui takes this many frames to lay out what an input brought up.
constexpr int settling_frames = 3;

std::string last_glfw_error() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description == nullptr ? "no reason given" : description;
}

glm::ivec2 default_size(std::optional<glm::ivec2> remembered) {
    const glm::vec2 wanted(1440, 900);
    GLFWmonitor* monitor = glfwGetPrimaryMonitor();
    if (monitor == nullptr) return wanted;
    glm::ivec2 room(0);
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.x, &room.y);
    if (remembered) return glm::min(glm::max(*remembered, {640, 400}), room);
    return glm::min(wanted * ImGui_ImplGlfw_GetContentScaleForMonitor(monitor), 0.94F * glm::vec2(room));
}

} // namespace

Window::Library::Library() {
    // Without its locale files Xlib takes no typed text, and a package has them beside the program.
    std::error_code absent;
    const std::filesystem::path locales =
        std::filesystem::read_symlink("/proc/self/exe", absent).parent_path() / "../share/X11/locale";
    if (std::filesystem::exists(locales, absent)) setenv("XLOCALEDIR", locales.c_str(), 0);
    // Trying Wayland where there is none prints an error of its own.
    if (std::getenv("WAYLAND_DISPLAY") == nullptr) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
    if (glfwInit() == GLFW_FALSE) throw NoDisplay("there is no display ({})", last_glfw_error());
}

Window::Window(std::optional<glm::ivec2> size, std::optional<glm::ivec2> remembered) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "raydepth");
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "raydepth");
    const glm::ivec2 first_size = size.value_or(default_size(remembered));
    window_.reset(glfwCreateWindow(first_size.x, first_size.y, "raydepth", nullptr, nullptr));
    if (!window_) throw NoDisplay("the display offers no OpenGL 3.3 window ({})", last_glfw_error());
    glfwMakeContextCurrent(window_.get());
    if (gladLoadGLLoader(reinterpret_cast<GLADloadproc>(glfwGetProcAddress)) == 0)
        throw NoDisplay("OpenGL cannot be loaded");
    glfwSwapInterval(1);
    glfwSetWindowUserPointer(window_.get(), this);
    glfwSetDropCallback(window_.get(), [](GLFWwindow* window, int count, const char** paths) {
        static_cast<Window*>(glfwGetWindowUserPointer(window))->dropped_.assign(paths, paths + count);
    });

    imgui_.reset(ImGui::CreateContext());
    implot_.reset(ImPlot::CreateContext());
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigInputTextCursorBlink = false;
    io.ConfigDragClickToInputText = true;
    ImFontConfig font;
    font.FontDataOwnedByAtlas = false;
    io.Fonts->AddFontFromMemoryTTF(const_cast<char*>(embedded::font().data()),
                                   static_cast<int>(embedded::font().size()), 0, &font);
    ImGui_ImplGlfw_InitForOpenGL(window_.get(), true);
    ImGui_ImplOpenGL3_Init("#version 330 core");
    frames_owed_ = settling_frames;
}

Window::~Window() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
}

void Window::wait(std::optional<double> at_most_s) {
    if (is_visible() && (frames_owed_ > 0 || at_most_s == 0.0)) {
        glfwPollEvents();
    } else if (is_visible() && at_most_s) {
        glfwWaitEventsTimeout(*at_most_s);
    } else {
        glfwWaitEvents();
    }
    const bool has_input = !imgui_->InputEventsQueue.empty() || !dropped_.empty();
    frames_owed_ = has_input ? settling_frames - 1 : std::max(frames_owed_ - 1, 0);
}

void Window::begin_frame(float zoom) {
    if (const float scale = zoom * ImGui_ImplGlfw_GetContentScaleForWindow(window_.get()); scale != scale_) {
        scale_ = scale;
        theme::apply(scale);
    }
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    // Key repeat and fades go by this clock, and the time spent asleep is none of theirs.
    ImGui::GetIO().DeltaTime = std::min(ImGui::GetIO().DeltaTime, 0.1F);
    ImGui::NewFrame();
}

void Window::draw_interface() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

bool Window::is_visible() const {
    const glm::ivec2 size = framebuffer_size();
    return glfwGetWindowAttrib(window_.get(), GLFW_ICONIFIED) == GLFW_FALSE && size.x > 0 && size.y > 0;
}

glm::ivec2 Window::size() const {
    glm::ivec2 size(0);
    glfwGetWindowSize(window_.get(), &size.x, &size.y);
    return size;
}

glm::ivec2 Window::framebuffer_size() const {
    glm::ivec2 size(0);
    glfwGetFramebufferSize(window_.get(), &size.x, &size.y);
    return size;
}

void Window::set_title(const std::string& title) {
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_.get(), title.c_str());
}

} // namespace raydepth::app
