#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace raydepth::app {

/// Lets the user walk through folders, or type a path.
class FileDialog {
public:
    /// For a file. `title` must be a literal.
    void ask(const char* title, std::function<void(const std::string&)> use);
    /// For that, a folder or the phantom.
    void ask_for_volume(const char* title, std::function<void(const std::string&)> use);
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

    const char* title_ = "";
    bool wants_volume_ = false;
    std::function<void(const std::string&)> use_;
    std::filesystem::path folder_;
    std::vector<Entry> entries_;
    std::string problem_;
    std::string typed_;
};

} // namespace raydepth::app
