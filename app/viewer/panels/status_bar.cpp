#include "app/viewer/panels/panels.hpp"
#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"
#include "io/text.hpp"

namespace raydepth::app {

void draw_status_bar(State& state) {
    ImGui::SetCursorPosY((ImGui::GetIO().DisplaySize.y - ImGui::GetWindowPos().y - lines(1)) / 2);
    if (state.engine) {
        const glm::vec2 dot = glm::vec2(ImGui::GetCursorScreenPos()) + glm::vec2(lines(0.3F), lines(0.5F));
        const glm::vec4 colour = state.live.path() == Path::interop ? theme::good : theme::caution;
        ImGui::GetWindowDrawList()->AddCircleFilled(dot, lines(0.28F), ImGui::GetColorU32(colour));
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + lines(1));
        ImGui::TextUnformatted(state.live.path_name());
        ImGui::SameLine(0, lines(0.7F));
        constexpr std::size_t longest = 64;
        const std::string reason = state.live.path_reason();
        ImGui::TextDisabled("%s",
                            fmt::format("{:.{}}{}", reason, longest, reason.size() > longest ? "..." : "").c_str());
        tooltip(reason);
        ImGui::SameLine(0, lines(2));
    }
    if (const std::size_t count = state.engine ? state.engine->notes().size() : 0; count > 0) {
        ImGui::PushStyleColor(ImGuiCol_TextLink, theme::caution);
        if (ImGui::TextLink(fmt::format("{} note{} on this CT", count, count == 1 ? "" : "s").c_str()))
            state.page = Page::ct;
        ImGui::PopStyleColor();
        ImGui::SameLine(0, lines(2));
    }
    if (state.message.empty() || state.message_is_error) {
        ImGui::TextDisabled("%s", state.engine ? "Drag to orbit. F1 lists the mouse and the keys." : "");
        return;
    }
    const std::string message = io::printable(state.message);
    ImGui::TextColored(theme::accent, "%s", message.c_str());
    tooltip(message);
}

} // namespace raydepth::app
