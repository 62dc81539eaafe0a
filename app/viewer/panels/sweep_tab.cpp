#include "app/viewer/panels/launch_tabs.hpp"
#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"
#include "core/colour_map.hpp"

#include <glm/common.hpp>
#include <glm/exponential.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace raydepth::app {
namespace {

/// Sides of 1, 2, 4 and so on.
constexpr int side_count = std::bit_width(unsigned{max_block_threads});

/// Bright for the fastest, and dark from four times as slow. Small differences get most of the range.
ImU32 heat(double slowness) {
    const auto share = static_cast<float>(1 - std::sqrt(std::clamp(std::log2(slowness) / 2, 0.0, 1.0)));
    return ImGui::GetColorU32(glm::vec4(colour_at(colour_table(ColourMap::viridis), share), 1));
}

/// A cell for each block, with x doubling to the right and y upwards.
class HeatMap {
public:
    HeatMap()
        : corner_(glm::vec2(ImGui::GetCursorScreenPos()) + glm::vec2(lines(1.7F), 0)),
          cell_(std::floor((ImGui::GetContentRegionAvail().x - lines(1.7F)) / side_count), std::floor(lines(0.95F))) {}

    void draw(State& state, std::span<const BlockTime> times) const {
        ImGui::InvisibleButton("heat", {ImGui::GetContentRegionAvail().x, cell_.y * (side_count + 1)});
        draw_frame();
        if (times.empty()) return;
        const BlockTime best = fastest(times);
        for (const auto& [block, ms] : times) {
            const glm::vec2 low = place(glm::log2(glm::vec2(block))), high = low + cell_ - 1.0F;
            list_->AddRectFilled(low, high, heat(ms.median / best.ms.median));
            if (block == best.block) list_->AddCircleFilled((low + high) / 2.0F, lines(0.17F), IM_COL32_BLACK);
            if (block == state.launch.block)
                list_->AddRect(low, high, ImGui::GetColorU32(theme::bad), 0, 0, lines(0.14F));
            if (!ImGui::IsItemHovered() || !ImGui::IsMouseHoveringRect(low, low + cell_)) continue;
            ImGui::SetTooltip("%dx%d: %.3f ms, %.2f times the fastest", block.x, block.y, ms.median,
                              ms.median / best.ms.median);
            if (ImGui::IsItemClicked()) state.type_block(block);
        }
        label(fmt::format("Fastest: {}x{}, {:.3f} ms", best.block.x, best.block.y, best.ms.median), place({11, 10}),
              {1, 0}, 1);
        label("Click a cell to use it.", place({11, 8.8}), {1, 0});
        if (state.trial.shot() != state.shot) label("The view has changed.", place({11, 7.8}), {1, 0});
    }

private:
    /// The top left of a cell, from the powers of two of its sides.
    glm::vec2 place(glm::vec2 powers) const { return corner_ + cell_ * glm::vec2(powers.x, side_count - 1 - powers.y); }

    void label(const std::string& text, glm::vec2 at, glm::vec2 pivot, float height_lines = 0.8F) const {
        const glm::vec2 size = ImGui::GetFont()->CalcTextSizeA(lines(height_lines), FLT_MAX, 0, text.c_str());
        list_->AddText(nullptr, lines(height_lines), glm::round(at - pivot * size),
                       ImGui::GetColorU32(height_lines < 1 ? ImGuiCol_TextDisabled : ImGuiCol_Text), text.c_str());
    }

    void draw_frame() const {
        for (int x = 0; x < side_count; ++x) {
            for (int y = 0; x + y < side_count; ++y)
                list_->AddRectFilled(place({x, y}), place({x, y}) + cell_ - 1.0F, ImGui::GetColorU32(ImGuiCol_FrameBg));
            const std::string side = x < 10 ? std::to_string(1 << x) : "1k";
            label(side, place({x + 0.5, -1.1}), {0.5F, 0});
            label(side, place({-0.15, x - 0.5}), {1, 0.5F});
        }
        label("y", place({1.3, 9.5}), {0, 0.5F});
        label("x", place({10.5, 0.3}), {0.5F, 1});
    }

    glm::vec2 corner_;
    glm::vec2 cell_;
    ImDrawList* list_ = ImGui::GetWindowDrawList();
};

} // namespace

void draw_sweep_tab(State& state) {
    const std::vector<BlockTime> times = state.trial.times();
    const glm::vec2 button(share_of_line(2), 0);
    if (state.trial.is_running()) {
        const std::string label = fmt::format("Stop at {} of {}###sweep", times.size(), state.trial.block_count());
        if (ImGui::Button(label.c_str(), button)) state.trial.stop();
    } else if (ImGui::Button("Time all shapes###sweep", button)) {
        state.sweep_blocks();
    }
    tooltip("Casts this view with every block whose sides are powers of two (B).");
    ImGui::SameLine();
    ImGui::BeginDisabled(times.empty() || state.trial.is_running());
    if (ImGui::Button("Export CSV", button)) state.save_csv(as_csv(times));
    ImGui::EndDisabled();
    HeatMap().draw(state, times);
}

} // namespace raydepth::app
