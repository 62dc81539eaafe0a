#include "tests/support/dicom_writer.hpp"

#include "io/dicom/pixels.hpp"
#include "tests/support/process.hpp"
#include "tests/support/volumes.hpp"

#include <charls/charls.h>
#include <dcmtk/dcmdata/dcpixel.h>
#include <dcmtk/dcmdata/dcpixseq.h>
#include <dcmtk/dcmdata/dcpxitem.h>
#include <dcmtk/dcmdata/dcrleerg.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <dcmtk/dcmjpeg/djencode.h>
#include <glm/geometric.hpp>
#include <gmock/gmock.h>
#include <openjpeg.h>

namespace raydepth::test {
namespace {

namespace fs = std::filesystem;

std::string joined_numbers(const glm::dvec3& vector) {
    return fmt::format("{:.9g}\\{:.9g}\\{:.9g}", vector.x, vector.y, vector.z);
}

std::vector<Uint16> pixels_of(DcmDataset& dataset) {
    const Uint16* words = nullptr;
    unsigned long count = 0;
    dataset.findAndGetUint16Array(DCM_PixelData, words, &count);
    return {words, words + count};
}

std::string as_jpeg_ls(const std::vector<Uint16>& words, const charls::frame_info& frame) {
    charls::jpegls_encoder encoder;
    std::string stream(encoder.frame_info(frame).estimated_destination_size(), 0);
    stream.resize(encoder.destination(stream).encode(words));
    return stream;
}

std::string as_jpeg_2000(std::span<const Uint16> words, const charls::frame_info& frame) {
    opj_image_cmptparm_t shape{
        .dx = 1, .dy = 1, .w = frame.width, .h = frame.height, .prec = static_cast<OPJ_UINT32>(frame.bits_per_sample)};
    const Owned<opj_image_t, opj_image_destroy> image(opj_image_create(1, &shape, OPJ_CLRSPC_GRAY));
    image->x1 = frame.width;
    image->y1 = frame.height;
    std::ranges::copy(words, image->comps[0].data);
    opj_cparameters_t parameters;
    opj_set_default_encoder_parameters(&parameters);
    parameters.numresolution = 2;
    const Scratch folder;
    const Owned<opj_codec_t, opj_destroy_codec> codec(opj_create_compress(OPJ_CODEC_J2K));
    Owned<opj_stream_t, opj_stream_destroy> stream(
        opj_stream_create_default_file_stream((folder / "frame").c_str(), OPJ_FALSE));
    opj_setup_encoder(codec.get(), &parameters, image.get());
    opj_start_compress(codec.get(), image.get(), stream.get());
    opj_encode(codec.get(), stream.get());
    opj_end_compress(codec.get(), stream.get());
    stream.reset();
    return read_file(folder / "frame");
}

/// For the syntaxes that raydepth does not leave to DCMTK. Samples are always unsigned, as some writers make them even
/// for signed images.
void compress(DcmDataset& dataset, E_TransferSyntax syntax) {
    Uint16 rows = 0, columns = 0, bits = 0;
    dataset.findAndGetUint16(DCM_Rows, rows);
    dataset.findAndGetUint16(DCM_Columns, columns);
    dataset.findAndGetUint16(DCM_BitsStored, bits);
    const charls::frame_info frame{columns, rows, bits, 1};
    const std::vector<Uint16> words = pixels_of(dataset);
    std::vector<std::string> frames;
    for (auto first = words.begin(); first != words.end(); first += rows * columns) {
        const std::vector<Uint16> one(first, first + rows * columns);
        frames.push_back(syntax == EXS_JPEGLSLossless ? as_jpeg_ls(one, frame) : as_jpeg_2000(one, frame));
    }
    encapsulate(dataset, syntax, frames);
}

void move_into_group(DcmDataset& from, DcmItem& groups, const DcmTagKey& group, std::initializer_list<DcmTagKey> tags) {
    DcmItem* item = nullptr;
    groups.findOrCreateSequenceItem(group, item);
    for (const DcmTagKey& tag : tags) item->insert(from.remove(tag), true);
}

} // namespace

Grid small_grid() {
    return {.size = {12, 10, 6}, .steps_mm = {{2, 0, 0}, {0, 3, 0}, {0, 0, 2.5}}, .origin_mm = {-11, 20.5, 100}};
}

Volume small_ct(const Grid& grid) {
    return sampled(grid,
                   [count = 0](glm::dvec3) mutable { return count++ % 7 == 0 ? -1000 : 37 * count % 3001 - 1000; });
}

Series::Series(const Volume& volume, int number) : files(volume.grid.size.z) {
    io::dicom::prepare_dcmtk();
    const Grid& grid = volume.grid;
    const std::vector<float> hu = voxels_of(volume);
    const glm::dvec3 spacing = grid.spacing_mm();
    for (const auto& [tag, value] : std::vector<std::pair<DcmTagKey, std::string>>{
             {DCM_SOPClassUID, UID_CTImageStorage},
             {DCM_Modality, "CT"},
             {DCM_ImageType, R"(ORIGINAL\PRIMARY\AXIAL)"},
             {DCM_SeriesInstanceUID, fmt::format("2.25.{}", number)},
             {DCM_SeriesNumber, std::to_string(number)},
             {DCM_PatientPosition, "HFS"},
             {DCM_Columns, std::to_string(grid.size.x)},
             {DCM_Rows, std::to_string(grid.size.y)},
             {DCM_SamplesPerPixel, "1"},
             {DCM_PhotometricInterpretation, "MONOCHROME2"},
             {DCM_BitsAllocated, "16"},
             {DCM_BitsStored, "16"},
             {DCM_HighBit, "15"},
             {DCM_PixelRepresentation, "0"},
             {DCM_RescaleSlope, "1"},
             {DCM_RescaleIntercept, "-1024"},
             {DCM_PixelSpacing, fmt::format("{:.9g}\\{:.9g}", spacing.y, spacing.x)},
             {DCM_ImageOrientationPatient,
              joined_numbers(grid.steps_mm[0] / spacing.x) + "\\" + joined_numbers(grid.steps_mm[1] / spacing.y)},
             // None of these may count.
             {DCM_SliceThickness, "7"},
             {DCM_SpacingBetweenSlices, "9"},
             {DCM_GantryDetectorTilt, "11"}}) {
        set(tag, value);
    }
    for (int z = 0; z < grid.size.z; ++z) {
        set(z, DCM_SOPInstanceUID, fmt::format("2.25.{}.{}", number, z));
        set(z, DCM_InstanceNumber, std::to_string(z * 5 % 7));
        set(z, DCM_ImagePositionPatient, joined_numbers(grid.patient_from_index({0, 0, z})));
        std::vector<Uint16> words(grid.slice_voxels());
        for (std::size_t at = 0; at < words.size(); ++at)
            words[at] = static_cast<int>(hu[z * words.size() + at]) + 1024;
        slice(z).putAndInsertUint16Array(DCM_PixelData, words.data(), words.size());
    }
}

void Series::set(int index, const DcmTagKey& tag, const std::string& value) {
    // Tags that may be US or SS are written as US.
    DcmTag typed(tag);
    if (typed.getEVR() == EVR_xs) typed.setVR(EVR_US);
    if (slice(index).putAndInsertString(typed, value.c_str()).bad())
        throw Error("{} cannot be set", typed.getTagName());
}

void Series::set(const DcmTagKey& tag, const std::string& value) {
    for (int index = 0; index < std::ssize(files); ++index) set(index, tag, value);
}

void Series::map_pixels(int index, const std::function<int(int)>& change) {
    std::vector<Uint16> words = pixels_of(slice(index));
    std::ranges::transform(words, words.begin(), change);
    slice(index).putAndInsertUint16Array(DCM_PixelData, words.data(), words.size());
}

void Series::map_pixels(const std::function<int(int)>& change) {
    for (int index = 0; index < std::ssize(files); ++index) map_pixels(index, change);
}

void Series::enhance() {
    set(0, DCM_SOPClassUID, UID_EnhancedCTImageStorage);
    set(0, DCM_NumberOfFrames, std::to_string(files.size()));
    std::vector<Uint16> words;
    DcmItem* groups = nullptr;
    for (int index = static_cast<int>(files.size()) - 1; index >= 0; --index) {
        std::ranges::copy(pixels_of(slice(index)), std::back_inserter(words));
        slice(0).findOrCreateSequenceItem(DCM_PerFrameFunctionalGroupsSequence, groups, -2);
        move_into_group(slice(index), *groups, DCM_PlanePositionSequence, {DCM_ImagePositionPatient});
        move_into_group(slice(index), *groups, DCM_PixelValueTransformationSequence,
                        {DCM_RescaleSlope, DCM_RescaleIntercept});
    }
    slice(0).findOrCreateSequenceItem(DCM_SharedFunctionalGroupsSequence, groups);
    move_into_group(slice(0), *groups, DCM_PlaneOrientationSequence, {DCM_ImageOrientationPatient});
    move_into_group(slice(0), *groups, DCM_PixelMeasuresSequence, {DCM_PixelSpacing});
    slice(0).putAndInsertUint16Array(DCM_PixelData, words.data(), words.size());
    files.resize(1);
}

std::vector<fs::path> Series::save(const fs::path& folder, E_TransferSyntax syntax, E_FileWriteMode mode) {
    constexpr Uint32 fragment_kilobytes = 1;
    DcmRLEEncoderRegistration::registerCodecs();
    // The last two arguments keep the stored values and their rescale as they are.
    DJEncoderRegistration::registerCodecs(ECC_lossyYCbCr, EUC_never, OFFalse, 0, 0, fragment_kilobytes, OFFalse,
                                          ESS_422, OFTrue, OFFalse, 0, 0, 0, 0, 0, 0, 0, 0, OFTrue, OFFalse);
    fs::create_directories(folder);
    std::vector<fs::path> paths;
    for (int index = 0; index < std::ssize(files); ++index) {
        if (syntax == EXS_JPEG2000LosslessOnly || syntax == EXS_JPEGLSLossless) compress(slice(index), syntax);
        paths.push_back(folder / fmt::format("IM{}{}", 900 - index, extension));
        slice(index).chooseRepresentation(syntax, nullptr);
        const OFCondition status = files[index].saveFile(paths.back().c_str(), syntax, EET_ExplicitLength, EGL_recalcGL,
                                                         EPD_noChange, 0, 0, mode);
        if (status.bad()) throw Error("{} cannot be written: {}", DcmXfer(syntax).getXferName(), status.text());
    }
    return paths;
}

void encapsulate(DcmDataset& dataset, E_TransferSyntax syntax, const std::vector<std::string>& frames) {
    auto sequence = std::make_unique<DcmPixelSequence>(DCM_PixelSequenceTag);
    sequence->insert(std::make_unique<DcmPixelItem>(DCM_PixelItemTag).release());
    DcmOffsetList unused;
    for (std::string frame : frames)
        sequence->storeCompressedFrame(unused, reinterpret_cast<Uint8*>(frame.data()), frame.size(), 1);
    auto pixels = std::make_unique<DcmPixelData>(DCM_PixelData);
    pixels->putOriginalRepresentation(syntax, nullptr, sequence.release());
    dataset.insert(pixels.release(), true);
}

void expect_same_volume(const Volume& actual, const Volume& expected, float tolerance_hu) {
    ASSERT_EQ(actual.grid.size, expected.grid.size);
    EXPECT_LT(glm::distance(actual.grid.origin_mm, expected.grid.origin_mm), 1e-4);
    for (int axis = 0; axis < 3; ++axis)
        EXPECT_LT(glm::distance(actual.grid.steps_mm[axis], expected.grid.steps_mm[axis]), 1e-5) << "axis " << axis;
    EXPECT_THAT(voxels_of(actual), testing::Pointwise(testing::FloatNear(tolerance_hu), voxels_of(expected)));
    EXPECT_FALSE(actual.not_hu.has_value());
}

std::string refusal(const std::function<void()>& attempt) {
    try {
        attempt();
    } catch (const Error& error) {
        return error.what();
    }
    ADD_FAILURE() << "it was not refused";
    return {};
}

} // namespace raydepth::test
