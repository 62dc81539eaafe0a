#include "app/viewer/panels/panels.hpp"
#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"
#include "io/text.hpp"

namespace raydepth::app {

void draw_status_bar(const State& state) {
    ImGui::SetCursorPosY((ImGui::GetIO().DisplaySize.y - ImGui::GetWindowPos().y - lines(1)) / 2);
    if (state.engine) {
        const glm::vec2 dot = glm::vec2(ImGui::GetCursorScreenPos()) + glm::vec2(lines(0.3F), lines(0.5F));
        const glm::vec4 colour = state.live.path() == Path::interop ? theme::good : theme::caution;
        ImGui::GetWindowDrawList()->AddCircleFilled(dot, lines(0.28F), ImGui::GetColorU32(colour));
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + lines(1));
        ImGui::TextUnformatted(state.live.path_name());
        ImGui::SameLine(0, lines(0.7F));
        ImGui::TextDisabled("%s", state.live.path_reason().c_str());
        tooltip(state.live.path_reason());
        ImGui::SameLine(0, lines(2));
    }
    const std::string message = io::printable(state.message);
    ImGui::TextColored(state.message_is_error ? theme::bad : theme::accent, "%s", message.c_str());
    tooltip(message);
}

} // namespace raydepth::app
