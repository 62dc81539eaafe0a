#include "io/output_file.hpp"

#include "core/error.hpp"

#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>

namespace raydepth::io {
namespace fs = std::filesystem;

void OutputFile::check_writable(const fs::path& path) {
    std::error_code problem;
    const fs::path target = fs::weakly_canonical(fs::absolute(path), problem);
    if (problem) throw Error("{}: it cannot be written: {}", path.string(), problem.message());
    if (!fs::is_directory(target.parent_path()))
        throw Error("{}: its folder does not exist; create it first", path.string());
    const bool exists = fs::exists(target);
    if (exists && !fs::is_regular_file(target))
        throw Error("{}: it is not an ordinary file; choose another name", path.string());
    if (access(target.parent_path().c_str(), W_OK) != 0 || (exists && access(target.c_str(), W_OK) != 0)) {
        throw Error("{}: it cannot be written: {}", path.string(), std::generic_category().message(errno));
    }
}

OutputFile::OutputFile(const fs::path& path) : path_(path) {
    check_writable(path);
    target_ = fs::weakly_canonical(fs::absolute(path));
    draft_ = target_.parent_path() / fmt::format(".raydepth-{:08x}.part", std::random_device{}());
    stream_.reset(std::fopen(draft_.c_str(), "w+bx"));
    if (!stream_) fail();
    std::error_code absent;
    if (const fs::file_status earlier = fs::status(target_, absent); !absent)
        fs::permissions(draft_, earlier.permissions(), absent);
}

OutputFile::~OutputFile() {
    std::error_code already_renamed;
    fs::remove(draft_, already_renamed);
}

void OutputFile::write(std::span<const std::byte> bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), stream()) != bytes.size()) fail();
}

void OutputFile::fail() const {
    throw Error("{}: it cannot be written: {}", path_.string(), std::generic_category().message(errno));
}

void OutputFile::commit() {
    if (std::fclose(stream_.release()) != 0 || std::rename(draft_.c_str(), target_.c_str()) != 0) fail();
}

void write_text(const fs::path& path, std::string_view text) {
    OutputFile file(path);
    file.write(text);
    file.commit();
}

std::vector<fs::path> write_under_new_name(const std::vector<std::string>& extensions,
                                           const std::function<void(const fs::path&)>& write) {
    std::vector<fs::path> claimed;
    const auto give_up_claims = [&] {
        for (const fs::path& path : std::exchange(claimed, {})) fs::remove(path);
    };
    for (int number = 1; claimed.size() < extensions.size();) {
        const fs::path path = fs::current_path() / fmt::format("raydepth-{:04}{}", number, extensions[claimed.size()]);
        if (Owned<std::FILE, std::fclose>(std::fopen(path.c_str(), "wx"))) {
            claimed.push_back(path);
            continue;
        }
        const int problem = errno;
        give_up_claims();
        if (problem != EEXIST) {
            throw Error("{}: nothing can be saved there ({}); start raydepth in a folder that you can write to",
                        path.parent_path().string(), std::generic_category().message(problem));
        }
        ++number;
    }
    try {
        for (const fs::path& path : claimed) write(path);
    } catch (...) {
        give_up_claims();
        throw;
    }
    return claimed;
}

} // namespace raydepth::io
