// Finding the CT among whatever else people keep beside it.

#include "tests/support/dicom_fixture.hpp"

#include <dcmtk/dcmdata/dcdicdir.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <zip.h>

namespace raydepth::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

Volume brighter(const Volume& ct) {
    return sampled(ct.grid, [hu = voxels_of(ct), at = 0](glm::dvec3) mutable {
        // The first slices stay as they are, like those of a 4D scan in which nothing moves.
        const int voxel = at++;
        return hu[voxel] + (voxel < 240 ? 0.0F : 50.0F);
    });
}

void zip_up(const fs::path& folder, const fs::path& path) {
    zip_t* archive = zip_open(path.c_str(), ZIP_CREATE, nullptr);
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_directory()) continue;
        zip_file_add(archive, entry.path().lexically_relative(folder).c_str(),
                     zip_source_file(archive, entry.path().c_str(), 0, -1), ZIP_FL_ENC_UTF_8);
    }
    zip_close(archive);
}

TEST_F(Dicom, OpensFromAFolderADicomdirAZipOrAnySliceAmongStrayFiles) {
    const fs::path home = folder / "Müller 患者/ST 1/SE%1";
    const std::vector<fs::path> slices = series.save(home);
    write_file(home / "notes.txt", "hello");
    write_file(home / "LOCKFILE", "");
    write_file(home / "._IM900.dcm", "macOS keeps this");
    write_file(folder / "viewer.exe", std::string("\x08\0garbage that starts like a tag", 32));
    DcmDicomDir((folder / "DICOMDIR").c_str(), "CT").write();
    int number = 1;
    for (const auto& [sop_class, modality] : {std::pair{UID_RTPlanStorage, "RTPLAN"},
                                              {UID_XRayRadiationDoseSRStorage, "SR"},
                                              {UID_RTDoseStorage, "RTDOSE"},
                                              {UID_SecondaryCaptureImageStorage, "CT"},
                                              {UID_MRImageStorage, "MR"}}) {
        Series other(ct, ++number);
        other.files.resize(2);
        other.set(DCM_SOPClassUID, sop_class);
        other.set(DCM_Modality, modality);
        if (modality == std::string("CT")) other.set(DCM_ImagePositionPatient, "");
        other.extension = fmt::format("-{}.dcm", number);
        other.save(home);
    }
    const Scratch elsewhere;
    zip_up(folder.path(), elsewhere / "study.ZIP");
    fs::create_directory_symlink(folder.path(), home / "loop");
    for (const fs::path& location : {folder.path(), home, folder / "DICOMDIR", elsewhere / "study.ZIP", slices[3]}) {
        SCOPED_TRACE(location);
        expect_same_volume(open(location), ct);
    }
    EXPECT_THAT(refusal([&] { open(home / "IM900-2.dcm"); }), HasSubstr("it is RTPLAN"));

    const std::string archive = read_file(elsewhere / "study.ZIP");
    write_file(elsewhere / "cut.zip", archive.substr(0, archive.size() / 2));
    EXPECT_THAT(refusal([&] { open(elsewhere / "cut.zip"); }), HasSubstr("cut short"));
}

TEST_F(Dicom, SeveralVolumesAreListedAndChosenByNumberUidOrSlice) {
    series.set(DCM_SpecificCharacterSet, "ISO_IR 100");
    series.set(DCM_SeriesDescription, "Sch\xE4\x64\x65l\x07");
    series.save(folder / "a");
    const std::vector<fs::path> second = Series(brighter(ct), 7).save(folder / "b");
    EXPECT_THAT(why_refused(),
                AllOf(HasSubstr("--series 1 "), HasSubstr("--series 7 "), HasSubstr("12x10x6  Schädel?")));
    expect_same_volume(opened("1"), ct);
    expect_same_volume(opened("2.25.7"), brighter(ct));
    expect_same_volume(open(second[0]), brighter(ct));
    EXPECT_THAT(refusal([&] { opened("3"); }), AllOf(HasSubstr("no CT series '3'"), HasSubstr("--series 7 ")));

    // Damage in one series does not bar the other.
    write_file(second[0], read_file(second[0]).substr(0, 500));
    expect_same_volume(opened("1"), ct);
}

TEST_F(Dicom, ALocalizerIsNeverASliceEvenInTheSameSeries) {
    Series scouts(ct);
    scouts.files.resize(2);
    scouts.set(0, DCM_ImageType, R"(ORIGINAL\PRIMARY\LOCALIZER)");
    scouts.set(0, DCM_ImagePositionPatient, R"(-11\20.5\97.5)");
    scouts.set(1, DCM_ImageOrientationPatient, R"(1\0\0\0\0\-1)");
    scouts.save(folder / "scouts");
    expect_same_volume(round_trip(), ct);
}

TEST_F(Dicom, IdenticalDuplicatesAreDroppedWhateverTheirUidsOrSyntax) {
    series.save(folder / "original");
    series.save(folder / "copy", EXS_RLELossless);
    series.files.resize(2);
    series.set(DCM_SOPInstanceUID, "2.25.99");
    series.save(folder / "anonymised");
    expect_same_volume(opened(), ct);
}

TEST_F(Dicom, PhasesThatShareASeriesAreSeparateVolumes) {
    for (const DcmTagKey& tag : {DCM_TemporalPositionIdentifier, DCM_AcquisitionNumber, DCM_InstanceNumber}) {
        const Scratch own;
        Series first(ct), second(brighter(ct));
        first.set(tag, "1");
        second.set(tag, "2");
        first.save(own / "z");
        const std::vector<fs::path> later = second.save(own / "a");
        EXPECT_THAT(refusal([&] { open(own.path()); }), AllOf(HasSubstr("--series 1:1"), HasSubstr("--series 1:2")));
        expect_same_volume(open({own.path(), "1:1"}), ct);
        expect_same_volume(open({own.path(), "1:2"}), brighter(ct));
        fs::remove(later[4]);
        EXPECT_THAT(refusal([&] { open(own.path()); }), HasSubstr("a phase is incomplete"));
    }
}

TEST_F(Dicom, WhatIsNotACtInHuIsRefusedByName) {
    for (const auto& [tag, value, name] : {std::tuple{DCM_Modality, "MR", "MR"},
                                           {DCM_Modality, "PT", "PET"},
                                           {DCM_RescaleType, "MGML", "MGML"},
                                           {DCM_ImageType, R"(DERIVED\SECONDARY\AXIAL\CBF)", "CBF"},
                                           {DCM_ImageType, R"(DERIVED\SECONDARY\IODINE)", "IODINE"},
                                           {DCM_RescaleIntercept, "", "air lies near 0"}}) {
        series = Series(ct);
        series.set(tag, value);
        series.save(folder.path());
        const Finished finished = run_raydepth({"render", folder.path(), "--size", "4x4", "-o", "map.npy"}, folder);
        EXPECT_EQ(finished.status, 1);
        EXPECT_THAT(finished.err, HasSubstr(name));
    }
}

TEST_F(Dicom, AMapBesideTheCtDoesNotForceAChoice) {
    Series iodine(brighter(ct), 2);
    iodine.set(DCM_RescaleType, "MGML");
    iodine.save(folder / "iodine");
    expect_same_volume(round_trip(), ct);
}

} // namespace
} // namespace raydepth::test
