#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace raydepth::test {

using Words = std::vector<std::string>;

/// A new folder that is removed with all that is in it.
class Scratch {
public:
    explicit Scratch(const std::filesystem::path& parent = std::filesystem::temp_directory_path());
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
    /// The names in it, sorted.
    Words list() const;

private:
    std::filesystem::path path_;
};

struct Finished {
    int status; ///< 128 plus its number, for a signal.
    std::string out;
    std::string err;
};

/// A running program, which is ended if it outlives this.
class Process {
public:
    explicit Process(Words command, const std::filesystem::path& folder = ".");
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    Finished wait();
    pid_t id() const { return id_; }
    std::string out() const;
    std::string err() const;

private:
    Scratch streams_;
    pid_t id_ = 0;
};

Finished run(Words command, const std::filesystem::path& folder = ".");
/// Runs the real executable with no display.
Finished run_raydepth(const Words& arguments, const Scratch& folder);
Words joined(Words first, const Words& second);

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view bytes);

} // namespace raydepth::test
