#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace raydepth::app {

/// Lets the user walk through folders, or type a path.
class FileDialog {
public:
    enum class Wanted : std::uint8_t { volume, table };

    void ask(Wanted wanted, std::function<void(const std::string&)> use);
    bool is_open() const { return static_cast<bool>(use_); }
    void draw();

private:
    struct Entry {
        bool is_file;
        std::string name;

        auto operator<=>(const Entry&) const = default;
    };

    void enter(const std::filesystem::path& folder);
    /// Each returns the path that was chosen, if one was.
    std::optional<std::string> draw_path_field();
    std::optional<std::string> draw_entries();
    std::optional<std::string> draw_buttons();

    Wanted wanted_ = Wanted::volume;
    std::function<void(const std::string&)> use_;
    std::filesystem::path folder_;
    std::vector<Entry> entries_;
    std::string problem_;
    std::string typed_;
};

} // namespace raydepth::app
