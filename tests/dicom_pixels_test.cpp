// However a series spells its pixels, they come out as the same HU.

#include "tests/support/dicom_fixture.hpp"
#include "tests/support/needs.hpp"

namespace raydepth::test {
namespace {

using testing::HasSubstr;

constexpr std::array lossless_syntaxes{
    EXS_LittleEndianImplicit, EXS_LittleEndianExplicit, EXS_BigEndianExplicit, EXS_DeflatedLittleEndianExplicit,
    EXS_RLELossless,          EXS_JPEGProcess14,        EXS_JPEGProcess14SV1,  EXS_JPEGLSLossless,
    EXS_JPEG2000LosslessOnly};

TEST_F(Dicom, EveryLosslessSyntaxGivesTheSameHuSignedOrNotSingleOrMultiFrame) {
    // Large enough for frames of several fragments.
    const Volume large = small_ct(centred_grid({61, 47, 3}, {1, 1, 2}));
    for (const E_TransferSyntax syntax : lossless_syntaxes) {
        for (int variant = 0; variant < 4; ++variant) {
            SCOPED_TRACE(fmt::format("{}, variant {}", DcmXfer(syntax).getXferName(), variant));
            Series files(large);
            if (variant % 2 == 1) {
                files.map_pixels([](int stored) { return (stored - 1024) & 0x1FFF; });
                for (const auto& [tag, value] : {std::pair{DCM_PixelRepresentation, "1"},
                                                 {DCM_RescaleIntercept, "0"},
                                                 {DCM_BitsStored, "13"},
                                                 {DCM_HighBit, "12"}})
                    files.set(tag, value);
            }
            if (variant >= 2) files.enhance();
            const Scratch own;
            files.save(own.path(), syntax);
            expect_same_volume(open(own.path()), large);
        }
    }
}

TEST_F(Dicom, LossyJpegIsClose) {
    const Volume smooth =
        sampled(centred_grid({32, 32, 3}, {1, 1, 1}), [](glm::dvec3 at) { return std::round(40 * at.x + 9 * at.y); });
    series = Series(smooth);
    series.set(DCM_BitsStored, "12");
    series.set(DCM_HighBit, "11");
    expect_same_volume(round_trip(EXS_JPEGProcess2_4), smooth, 4);
}

TEST_F(Dicom, HighThroughputJpeg2000) {
    const Volume ramp = sampled({.size = {8, 6, 1}, .steps_mm = {{1, 0, 0}, {0, 1, 0}, {0, 0, 7}}},
                                [](glm::dvec3 at) { return 100 * at.x + 37 * at.y - 1000; });
    // That ramp, as OpenJPH encodes it. OpenJPEG can only decode this format.
    const std::string hex =
        "ff4fff5100294000000000080000000600000000000000000000000800000006000000000000000000010b0101ff5000080002"
        "00000005ff52000c00020001000104044001ff5c00072068686868ff90000a0000000000420001ff93c002d8cfdff91f5fed2b"
        "37d8ae2c557a41eb369b3f73210031b700c002a600154046a3f1a04231027600482412f9c01081beb600ffd9";
    std::string stream;
    for (std::size_t at = 0; at < hex.size(); at += 2)
        stream += static_cast<char>(std::stoi(hex.substr(at, 2), nullptr, 16));
    series = Series(ramp);
    encapsulate(series.slice(0), EXS_HighThroughputJPEG2000LosslessOnly, {stream});
    expect_same_volume(round_trip(EXS_HighThroughputJPEG2000LosslessOnly), ramp);
}

TEST_F(Dicom, BitsAboveTheStoredTwelveAreIgnored) {
    series.set(DCM_BitsStored, "12");
    series.set(DCM_HighBit, "11");
    series.map_pixels([](int stored) { return stored | 0xA000; });
    expect_same_volume(round_trip(), ct);
}

TEST_F(Dicom, EachSliceHasItsOwnRescale) {
    series.set(2, DCM_RescaleSlope, "0.25");
    series.set(2, DCM_RescaleIntercept, "-1025.25");
    series.map_pixels(2, [](int stored) { return 4 * stored + 5; });
    expect_same_volume(round_trip(), ct);
}

TEST_F(Dicom, PaddingIsAirWhereverItLiesOnTheScale) {
    series.set(DCM_PixelPaddingValue, "63536");
    series.set(1, DCM_PixelPaddingRangeLimit, "63000");
    for (int z = 0; z < 6; ++z)
        series.map_pixels(z,
                          [z](int stored) { return stored == 24 ? 63536 - 200 * static_cast<int>(z == 1) : stored; });
    expect_same_volume(round_trip(), ct);
}

TEST_F(Dicom, MetalKeepsItsExtendedHu) {
    series.map_pixels(3, [](int) { return 60000; });
    EXPECT_EQ(voxels_of(round_trip())[3 * 120], 58976);
}

TEST_F(Dicom, FilesNeedNeitherPreambleNorExtension) {
    series.extension = "";
    for (const E_TransferSyntax syntax : {EXS_LittleEndianImplicit, EXS_LittleEndianExplicit}) {
        series.save(folder.path(), syntax, EWM_dataset);
        expect_same_volume(opened(), ct);
    }
}

TEST_F(Dicom, ASliceCutAnywhereIsNamedAndNeverSkipped) {
    for (const E_TransferSyntax syntax :
         {EXS_LittleEndianImplicit, EXS_DeflatedLittleEndianExplicit, EXS_RLELossless, EXS_JPEGLSLossless}) {
        Series files(ct);
        files.extension = syntax == EXS_RLELossless ? ".dcm" : "";
        const Scratch own;
        // The last slice, whose loss would leave no gap.
        const std::filesystem::path last = files.save(own.path(), syntax).back();
        const std::string whole = read_file(last);
        for (std::size_t length = 0; length + 12 < whole.size(); ++length) {
            SCOPED_TRACE(fmt::format("{} cut at {}", DcmXfer(syntax).getXferName(), length));
            write_file(last, whole.substr(0, length));
            ASSERT_THAT(refusal([&] { open(own.path()); }), HasSubstr(last.filename()));
        }
    }
}

TEST_F(Dicom, AHeaderThatLiesIsRefused) {
    for (const auto& [tag, value] : {std::pair{DCM_Rows, "9"},
                                     {DCM_Rows, "8000"},
                                     {DCM_Rows, "0"},
                                     {DCM_BitsStored, "17"},
                                     {DCM_PixelSpacing, "0\\0"},
                                     {DCM_RescaleSlope, "nan"},
                                     {DCM_NumberOfFrames, "4"},
                                     {DCM_ImageOrientationPatient, R"(1\0\0\1\0\0)"}}) {
        for (const bool everywhere : {true, false}) {
            SCOPED_TRACE(value);
            series = Series(ct);
            everywhere ? series.set(tag, value) : series.set(5, tag, value);
            series.save(folder.path());
            EXPECT_THAT(why_refused(), HasSubstr(everywhere ? ".dcm" : "IM895.dcm"));
        }
    }
}

TEST(RealDicom, SevenSyntaxesDecodeAlike) {
    RAYDEPTH_NEED_DATA("syntaxes");
    const Volume expected = open(real_data("syntaxes/implicit"));
    EXPECT_EQ(std::ranges::count(voxels_of(expected), -3024), 0) << "padding should have become air";
    for (const std::string name : {"bigendian", "deflated", "jpeg2000", "jpeg_lossless_sv1", "jpegls", "rle"}) {
        EXPECT_TRUE(voxels_of(open(real_data("syntaxes/" + name))) == voxels_of(expected)) << name;
    }
}

} // namespace
} // namespace raydepth::test
