#include "io/dicom/files.hpp"

#include "core/buffer.hpp"
#include "core/error.hpp"
#include "io/text.hpp"

#include <dcmtk/dcmdata/dcistrmb.h>

#include <algorithm>
#include <fstream>

namespace raydepth::io::dicom {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_files = 200000;

/// Such as .DS_Store, and the ._ twin that macOS gives every file.
bool is_hidden(const fs::path& name) {
    const std::string leaf = name.filename().string();
    return leaf.starts_with("._") || leaf == ".DS_Store" || leaf == ".git" || leaf.starts_with(".Trash");
}

} // namespace

Files::Files(const fs::path& location) : root_(location) {
    const bool is_folder = fs::is_directory(location);
    zipped_ = !is_folder && has_extension(location, ".zip");
    if (zipped_) {
        list_archive();
    } else if (is_folder) {
        list_folder(true);
    } else {
        root_ = fs::absolute(location).parent_path();
        if (lower_case(location.filename().string()) != "dicomdir") named_ = location.filename();
        list_folder(named_.empty());
    }
    std::ranges::sort(files_, {}, &File::name);
}

const File* Files::named() const {
    const auto found = std::ranges::find(files_, named_, &File::name);
    return found == files_.end() ? nullptr : &*found;
}

void Files::list_folder(bool with_subfolders) {
    constexpr auto options =
        fs::directory_options::follow_directory_symlink | fs::directory_options::skip_permission_denied;
    std::vector<fs::path> linked{fs::canonical(root_)};
    for (fs::recursive_directory_iterator entry(root_, options), end; entry != end; ++entry) {
        const fs::path name = entry->path().lexically_relative(root_);
        const bool skipped = is_hidden(name) && name != named_;
        std::error_code unreadable;
        if (entry->is_directory(unreadable)) {
            const bool seen = entry->is_symlink() &&
                              std::ranges::count(linked, linked.emplace_back(fs::canonical(entry->path()))) > 1;
            if (!with_subfolders || skipped || seen) entry.disable_recursion_pending();
        } else if (!skipped && entry->is_regular_file(unreadable)) {
            files_.push_back({.name = name, .bytes = entry->file_size()});
        } else if (!skipped && entry->is_symlink() && !entry->exists(unreadable)) {
            files_.push_back({.name = name}); // It counts as a damaged slice if it is named like one.
        }
        if (files_.size() > max_files) throw Error("it holds over {} files; name the folder of one study", max_files);
    }
}

zip_t* Files::archive() const {
    Owned<zip_t, zip_discard>& archive = archives_.local();
    if (!archive) archive.reset(zip_open(root_.c_str(), ZIP_RDONLY, nullptr));
    if (!archive) throw Error("it is cut short, damaged or not a zip archive");
    return archive.get();
}

void Files::list_archive() {
    const auto count = static_cast<std::uint64_t>(zip_get_num_entries(archive(), 0));
    if (count > max_files) throw Error("it holds over {} files; unpack it and name the folder of one study", max_files);
    for (std::uint64_t index = 0; index < count; ++index) {
        zip_stat_t entry;
        if (zip_stat_index(archive(), index, 0, &entry) != 0) throw Error("its list of files is damaged");
        const fs::path name = entry.name;
        if (name.has_filename() && !is_hidden(name)) files_.push_back({name, entry.size, index});
    }
}

std::string Files::read(const File& file, std::uint64_t most_bytes) const {
    const std::uint64_t count = std::min(file.bytes, most_bytes);
    if (count == 0) return {};
    require_memory(count);
    std::string bytes(count, 0);
    if (!zipped_) {
        if (!std::ifstream(root_ / file.name, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
            throw Error("{} cannot be read; check its permissions", file.name.string());
        }
        return bytes;
    }
    const Owned<zip_file_t, zip_fclose> entry(zip_fopen_index(archive(), file.zip_index, 0));
    if (!entry) throw Error("{} cannot be unpacked: {}", file.name.string(), zip_strerror(archive()));
    // Reading past the end is what makes libzip compare the checksum.
    char beyond = 0;
    if (zip_fread(entry.get(), bytes.data(), count) != std::ssize(bytes) || zip_fread(entry.get(), &beyond, 1) < 0) {
        throw Error("{} is damaged: {}", file.name.string(), zip_file_strerror(entry.get()));
    }
    return bytes;
}

OFCondition Files::parse(const File& file, DcmFileFormat& parsed, const DcmTagKey& stop) const {
    if (!zipped_) {
        return parsed.loadFileUntilTag((root_ / file.name).c_str(), EXS_Unknown, EGL_noChange, DCM_MaxReadLength,
                                       ERM_autoDetect, stop);
    }
    const auto parse_first = [&](std::uint64_t count) {
        const std::string bytes = read(file, count);
        DcmInputBufferStream stream;
        stream.setBuffer(bytes.data(), std::ssize(bytes));
        stream.setEos();
        parsed.clear();
        parsed.transferInit();
        OFCondition status = parsed.readUntilTag(stream, EXS_Unknown, EGL_noChange, DCM_MaxReadLength, stop);
        parsed.transferEnd();
        return std::pair(status, stream.eos() != 0);
    };
    // Most headers end early in the file, and then the pixels need not be inflated twice.
    if (stop != DCM_UndefinedTagKey) {
        if (const auto [status, used_up] = parse_first(1 << 15); status.good() && !used_up) return status;
    }
    return parse_first(file.bytes).first;
}

} // namespace raydepth::io::dicom
