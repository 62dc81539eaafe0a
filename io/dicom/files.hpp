#pragma once

#include "core/owned.hpp"

#include <dcmtk/dcmdata/dcfilefo.h>
#include <tbb/enumerable_thread_specific.h>
#include <zip.h>

#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace raydepth::io::dicom {

struct File {
    std::filesystem::path name; ///< Within the folder or the archive.
    std::uint64_t bytes = 0;
    std::uint64_t zip_index = 0;
};

/// The files among which a series is looked for, on disk or in a zip. Any thread may read them.
class Files {
public:
    /// All that lies under a folder, in a zip or beside a DICOMDIR; for any other file, its neighbours.
    explicit Files(const std::filesystem::path& location);

    const std::vector<File>& all() const { return files_; }
    /// The file that the location named, if it named one.
    const File* named() const;

    std::string read(const File& file, std::uint64_t most_bytes = std::numeric_limits<std::uint64_t>::max()) const;

    /// Parses up to the element `stop`. What came before a failure is left in `parsed`.
    OFCondition parse(const File& file, DcmFileFormat& parsed, const DcmTagKey& stop = DCM_UndefinedTagKey) const;

private:
    zip_t* archive() const;
    void list_archive();
    void list_folder(bool with_subfolders);

    std::filesystem::path root_;
    std::filesystem::path named_;
    bool zipped_ = false;
    std::vector<File> files_;
    mutable tbb::enumerable_thread_specific<Owned<zip_t, zip_discard>> archives_;
};

} // namespace raydepth::io::dicom
