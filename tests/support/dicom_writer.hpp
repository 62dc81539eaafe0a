#pragma once

#include "core/volume.hpp"

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcfilefo.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace raydepth::test {

/// A small CT, in HU from -1000 to 2000, in which no two voxels nearby are alike.
Volume small_ct(const Grid& grid);
/// 12x10x6, with pixels that are not square.
Grid small_grid();

/// A CT series in memory, to be altered and then saved.
class Series {
public:
    /// One file a slice. Stored values are HU + 1024.
    explicit Series(const Volume& volume, int number = 1);

    DcmDataset& slice(int index) { return *files[index].getDataset(); }
    void set(const DcmTagKey& tag, const std::string& value);
    void set(int index, const DcmTagKey& tag, const std::string& value);
    void map_pixels(int index, const std::function<int(int)>& change);
    void map_pixels(const std::function<int(int)>& change);

    /// Joins the slices into one enhanced multi-frame file, last slice first.
    void enhance();

    /// File names run against the slices' order. Compressed frames are split into several fragments.
    std::vector<std::filesystem::path> save(const std::filesystem::path& folder,
                                            E_TransferSyntax syntax = EXS_LittleEndianExplicit,
                                            E_FileWriteMode mode = EWM_createNewMeta);

    std::vector<DcmFileFormat> files;
    std::string extension = ".dcm";
};

/// Replaces the pixels by these compressed frames, in fragments, with an empty offset table.
void encapsulate(DcmDataset& dataset, E_TransferSyntax syntax, const std::vector<std::string>& frames);

/// The same grid and the same voxels.
void expect_same_volume(const Volume& actual, const Volume& expected, float tolerance_hu = 0);

/// The message with which opening is refused. Not being refused fails the test.
std::string refusal(const std::function<void()>& attempt);

} // namespace raydepth::test
