// NIfTI, NRRD, MetaImage and raw files, written here byte by byte.

#include "tests/support/dicom_writer.hpp"
#include "tests/support/format_samples.hpp"
#include "tests/support/process.hpp"
#include "tests/support/saved.hpp"

#include <gmock/gmock.h>

namespace raydepth::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Formats : public testing::Test {
protected:
    Volume read(const std::string& name, const std::string& bytes) const {
        write_file(folder / name, bytes);
        return open(folder / name);
    }
    std::string why_refused(const std::string& name, const std::string& bytes) const {
        return refusal([&] { read(name, bytes); });
    }
    // In both, a later line takes the place of an earlier one.
    static std::string metaimage(const std::string& lines, const std::string& data) {
        return metaimage_header + lines + "ElementDataFile = LOCAL\n" + data;
    }
    static std::string nrrd(const std::string& lines, const std::string& data) {
        return nrrd_header + lines + "\n" + data;
    }

    Finished render(const std::string& name, const Words& options = {}) const {
        return run_raydepth(joined({"render", name, "--size", "9x9", "-o", "map.mha"}, options), folder);
    }

    Scratch folder;
    Volume ct = small_ct(sample_grid());
    std::string shorts = voxel_bytes<std::int16_t>(ct);
};

TEST_F(Formats, NiftiBySformOrQformInAnyUnitScaledOrGzipped) {
    const std::vector<std::function<void(nifti_1_header&)>> alterations{
        [](auto&) {}, [](auto& header) { header.sform_code = 0, header.qform_code = 1; },
        [](auto& header) { header.qform_code = 1, header.qoffset_x = 99; },
        [](auto& header) { header.dim[0] = 4, header.dim[4] = 1; },
        [](auto& header) {
            header.xyzt_units = NIFTI_UNITS_METER | NIFTI_UNITS_SEC;
            for (int at = 0; at < 4; ++at)
                header.srow_x[at] /= 1000, header.srow_y[at] /= 1000, header.srow_z[at] /= 1000;
        }};
    for (const auto& alter : alterations) {
        nifti_1_header header = nifti_header();
        alter(header);
        expect_same_volume(read("ct.nii", nifti_file(header, shorts)), ct);
    }
    nifti_1_header header = nifti_header();
    header.datatype = DT_UINT16;
    header.scl_slope = 0.5;
    header.scl_inter = -1024;
    const std::string file = nifti_file(header, voxel_bytes<std::uint16_t>(ct, false, 1024, 2));
    expect_same_volume(read("CT.NII.GZ", deflated(file.substr(0, 700), true) + deflated(file.substr(700), true)), ct);
}

TEST_F(Formats, NiftiKeepsASkewedSform) {
    nifti_1_header header = nifti_header();
    header.qform_code = 1;
    header.srow_y[2] = 0.02F;
    ct.grid.steps_mm[2].y = -0.02;
    expect_same_volume(read("ct.nii", nifti_file(header, shorts)), ct);
}

TEST_F(Formats, NrrdAttachedDetachedCompressedInAnyTypeAndSpace) {
    write_file(folder / "the data.raw", "one\ntwo\nabc" + shorts);
    for (int z = 0; z < 6; ++z) write_file(folder / fmt::format("s{:02}", z + 1), shorts.substr(z * 240, 240));
    for (const std::string& file :
         {nrrd("", shorts), nrrd("encoding: gzip\n", deflated(shorts, true)),
          nrrd("type: double\nendian: big\n", voxel_bytes<double>(ct, true)),
          nrrd("type: signed long long int\n", voxel_bytes<std::int64_t>(ct)),
          nrrd("type: int32_t\n", voxel_bytes<std::int32_t>(ct)),
          nrrd("space: RAS\nspace directions: (0,-2,0) (3,0,0) (0,0,-2.5)\nspace origin: (11,-20.5,100)\n", shorts),
          nrrd("space: left-anterior-superior\nspace units: \"cm\" \"cm\" \"cm\"\nspace directions: (0,-0.2,0) "
               "(-0.3,0,0) (0,0,-0.25)\nspace origin: (-1.1,-2.05,10)\n",
               shorts),
          nrrd("dimension: 4\nsizes: 1 12 10 6\nspace directions: none (0,2,0) (-3,0,0) (0,0,-2.5)\n", shorts),
          nrrd("line skip: 2\r\nbyte skip: 3\r\ndata file: the data.raw\r\n", ""),
          nrrd("byteskip: -1\ndatafile: ./the data.raw", ""), nrrd("data file: s%02d 1 6 1\n", ""),
          nrrd("data file: LIST\ns01\ns02\ns03\ns04\ns05\ns06", "")}) {
        SCOPED_TRACE(file.substr(std::string_view(nrrd_header).size(), 40));
        expect_same_volume(read("ct.nrrd", file), ct);
    }
}

TEST_F(Formats, MetaImageAttachedDetachedCompressedInAnyType) {
    write_file(folder / "ct.zraw", deflated(shorts, false));
    write_file(folder / "ct.img", "12345" + shorts);
    const std::string header = metaimage_header;
    for (const std::string& file :
         {metaimage("", shorts), metaimage("CompressedData = True\n", deflated(shorts, false)),
          metaimage("ElementType = MET_FLOAT\nBinaryDataByteOrderMSB = True\n", voxel_bytes<float>(ct, true)),
          header + "CompressedData = True\r\nElementDataFile = ct.zraw\r\n",
          header + "HeaderSize = 5\nElementDataFile = ct.img",
          header + "HeaderSize = -1\nElementDataFile = ct.img\n"}) {
        expect_same_volume(read("ct.mhd", file), ct);
    }
    EXPECT_THAT(why_refused("ct.mhd", header + "ElementDataFile = lost.raw\n"),
                HasSubstr("lost.raw, which is not there"));
}

TEST_F(Formats, NanIsAirAndIsCounted) {
    const Volume holed =
        sampled(ct.grid, [hu = voxels_of(ct), at = 0](glm::dvec3) mutable { return at++ % 7 == 0 ? NAN : hu[at - 1]; });
    const Volume volume = read("ct.nrrd", nrrd("type: float\n", voxel_bytes<float>(holed)));
    expect_same_volume(volume, ct);
    EXPECT_THAT(volume.notes, testing::Contains(HasSubstr("103 voxels are NaN")));
}

TEST_F(Formats, AFileCutAnywhereIsRefusedByName) {
    for (const auto& [name, whole] : {std::pair{"a.nii", nifti_file(nifti_header(), shorts)},
                                      {"a.nii.gz", deflated(nifti_file(nifti_header(), shorts), true)},
                                      {"a.nrrd", nrrd("", shorts)},
                                      {"b.nrrd", nrrd("encoding: gz\n", deflated(shorts, true))},
                                      {"a.mha", metaimage("", shorts)},
                                      {"b.mha", metaimage("CompressedData = True\n", deflated(shorts, false))}}) {
        for (auto length = std::ssize(whole) - 1; length >= 0; length -= 13)
            ASSERT_THAT(why_refused(name, whole.substr(0, length)), HasSubstr(name)) << length;
    }
}

TEST_F(Formats, DamageAndLyingHeadersAreRefused) {
    std::string damaged = deflated(shorts, true);
    damaged[damaged.size() - 6] ^= 1;
    EXPECT_THAT(why_refused("a.nrrd", nrrd("encoding: gz\n", damaged)), HasSubstr("damaged"));
    for (const auto& [lines, cause] : {std::pair{"DimSize = 12 10 5\n", "more than"},
                                       {"DimSize = 8000 8000 8000\n", "calls for 1024000000"},
                                       {"DimSize = 12 -10 6\n", "each side"},
                                       {"ElementSpacing = 2 0 1\n", "voxels measure"},
                                       {"ElementSpacing = 2 nan 1\n", "ElementSpacing"},
                                       {"TransformMatrix = 1 0 0 1 0 0 0 0 1\n", "one plane"},
                                       {"ElementNumberOfChannels = 3\n", "3 numbers a voxel"}}) {
        EXPECT_THAT(why_refused("a.mha", metaimage(lines, shorts)), HasSubstr(cause));
    }
    nifti_1_header header = nifti_header();
    header.dim[0] = 4;
    header.dim[4] = 2;
    EXPECT_THAT(why_refused("a.nii", nifti_file(header, shorts + shorts)), HasSubstr("2 volumes"));
}

TEST_F(Formats, RawByNameOrByOptions) {
    ct.grid = {.size = {12, 10, 6}, .steps_mm = {{0.5, 0, 0}, {0, 2, 0}, {0, 0, 3}}};
    expect_same_volume(read("head_0.5x2x3mm_12x10x6_int16.raw", shorts), ct);
    expect_same_volume(read("12x10x6-float32be-0.5x2x3mm.raw", voxel_bytes<float>(ct, true)), ct);
    write_file(folder / "ct.mha",
               metaimage("TransformMatrix = 1 0 0 0 1 0 0 0 1\nOffset = 0 0 0\nElementSpacing = 0.5 2 3\n", shorts));
    ASSERT_EQ(render("ct.mha").status, 0);
    const std::vector<float> expected = SavedMap(folder / "map.mha").depth_mm;

    write_file(folder / "scan.dat", "header" + voxel_bytes<std::uint32_t>(ct, true, 1024, 4));
    const Finished raw =
        render("scan.dat", {"--dims", "12x10x6", "--type", "uint32", "--spacing", "0.5,2,3", "--byte-order", "big",
                            "--header-bytes", "6", "--slope", "0.25", "--intercept", "-1024"});
    ASSERT_EQ(raw.status, 0) << raw.err;
    EXPECT_EQ(SavedMap(folder / "map.mha").depth_mm, expected);

    EXPECT_THAT(why_refused("a_12x10x7_int16.raw", shorts), AllOf(HasSubstr("1440 bytes"), HasSubstr("1680")));
    EXPECT_THAT(why_refused("a.raw", shorts), HasSubstr("--dims"));
    EXPECT_EQ(render("ct.mha", {"--spacing", "1,1,1"}).status, 2);
}

TEST_F(Formats, ValuesThatAreNotHuAreNeverReportedInMm) {
    const Volume chest = phantom("24x24x12");
    write_file(folder / "table.csv", "0,0\n4000,4\n");
    for (const auto& [name, bytes, cause] :
         {std::tuple{"a_24x24x12_uint8.raw", voxel_bytes<std::uint8_t>(chest, false, 1024, 0.1), "8 bits"},
          {"b_24x24x12_uint16.raw", voxel_bytes<std::uint16_t>(chest, false, 1024), "--slope 1 --intercept -1024"},
          {"c_24x24x12_int16.raw", voxel_bytes<std::int16_t>(chest, true), "byte order"},
          {"d.mha", metaimage("DimSize = 24 24 12\n", voxel_bytes<std::int16_t>(chest, false, 1024)),
           "air lies near 0"},
          {"e.mha",
           metaimage("DimSize = 24 24 12\nElementType = MET_FLOAT\n", voxel_bytes<float>(chest, false, 1024, 0.001)),
           "--calibration none"}}) {
        write_file(folder / name, bytes);
        const Finished refused = render(name);
        EXPECT_EQ(refused.status, 1) << name;
        EXPECT_THAT(refused.err, HasSubstr(cause));
        EXPECT_EQ(run_raydepth({"info", name}, folder).status, 0);
        EXPECT_EQ(render(name, {"--calibration", "table.csv"}).status, 0);
        EXPECT_EQ(render(name, {"--intercept", "-1024"}).status, 0);
    }
}

TEST_F(Formats, HuWithNoAirAreStillHu) {
    const Volume bone_in_water = sampled(ct.grid, [](glm::dvec3 at) { return at.z > 95 ? 1000 : 0; });
    expect_same_volume(read("a.mha", metaimage("", voxel_bytes<std::int16_t>(bone_in_water))), bone_in_water);
}

} // namespace
} // namespace raydepth::test
