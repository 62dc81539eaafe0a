// Seeded mutations of sound files. Each must be refused with an Error, or give a volume that can be rendered. The
// sanitizer build turns whatever else goes wrong into a failure. RAYDEPTH_FUZZ_ROUNDS makes it run longer.

#include "engine/records.hpp"
#include "io/calibration_file.hpp"
#include "tests/support/format_samples.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/process.hpp"
#include "tests/support/rt_writer.hpp"

#include <random>

namespace raydepth::test {
namespace {

/// Calls `attempt` with each mutation of the first `reach` bytes of `sound`.
void fuzz(const std::string& sound, std::size_t reach, const std::function<void(const std::string&)>& attempt) {
    const char* setting = std::getenv("RAYDEPTH_FUZZ_ROUNDS");
    const int rounds = setting == nullptr ? 400 : std::stoi(setting);
    constexpr std::array tokens{"-1", "0",  "1e308", "99999999999", "nan", "\n",       " ",    ",",    "(", ")",
                                "%n", "\"", ";",     ":",           "=",   "\xFF\xFF", "LIST", "none", "."};
    std::mt19937 random(11);
    int refused = 0;
    for (int round = 0; round < rounds; ++round) {
        std::string bytes = sound;
        for (std::size_t edits = 1 + random() % 3; edits > 0 && !bytes.empty(); --edits) {
            const std::size_t at = random() % std::min(reach, bytes.size());
            const std::string token = tokens[random() % tokens.size()];
            switch (random() % 4) {
            case 0: bytes[at] = static_cast<char>(random()); break;
            case 1: bytes.replace(at, token.size(), token); break;
            case 2: bytes.insert(at, token); break;
            default: bytes.erase(at, 1 + random() % 8);
            }
        }
        try {
            attempt(bytes);
        } catch (const Error&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 0);
    EXPECT_LT(refused, rounds) << "no mutation got as far as being used";
}

void render(Volume volume, Calibration calibration = Calibration::standard()) {
    const Engine engine(std::make_shared<const Volume>(std::move(volume)), std::move(calibration), {BackendKind::cpu});
    render_poisoned(engine, {.angles = {30, 20}, .isocenter_mm = {0, 30, 100}, .size = {4, 4}, .pixel_mm = 5});
}

void fuzz_file(const std::filesystem::path& path, const std::string& header, const std::string& rest = {}) {
    fuzz(header + rest, header.size(), [&](const std::string& bytes) {
        write_file(path, bytes);
        render(open(path));
    });
}

TEST(Fuzz, Headers) {
    const Scratch folder;
    const std::string shorts = voxel_bytes<std::int16_t>(small_ct(sample_grid()));
    write_file(folder / "s1", shorts);
    fuzz_file(folder / "a.nii", nifti_file(nifti_header(), ""), shorts);
    fuzz_file(folder / "a.nrrd", nrrd_header + std::string("encoding: gz\n\n"), deflated(shorts, true));
    fuzz_file(folder / "a.nhdr", nrrd_header + std::string("line skip: 0\nbyte skip: -1\ndata file: s%d 1 1 1\n"));
    fuzz_file(folder / "a.mha", metaimage_header + std::string("HeaderSize = 0\nElementDataFile = LOCAL\n"), shorts);
}

TEST(Fuzz, Dicom) {
    for (const E_TransferSyntax syntax : {EXS_LittleEndianImplicit, EXS_JPEGLSLossless, EXS_JPEG2000LosslessOnly}) {
        const Scratch folder;
        Series series(small_ct(small_grid()));
        if (syntax == EXS_JPEGLSLossless) series.enhance();
        const std::filesystem::path last = series.save(folder.path(), syntax).back();
        fuzz_file(last, read_file(last));
    }
}

TEST(Fuzz, PlansAndStructureSets) {
    const Scratch folder;
    save_planned_block(folder.path(), true);
    const Volume ct = water_block();
    Progress progress;
    const std::filesystem::path plan = folder / "plan.dcm", set = folder / "structures.dcm";
    fuzz(read_file(plan), read_file(plan).size(), [&](const std::string& bytes) {
        write_file(plan, bytes);
        ShotRequest{}.resolve(ct, Records::read({}, ct, plan, "").beam("3", false));
    });
    fuzz(read_file(set), read_file(set).size(), [&](const std::string& bytes) {
        write_file(set, bytes);
        Records::read({}, ct, "", set).structure("Target", ct.grid, progress);
    });
}

TEST(Fuzz, CalibrationFiles) {
    const std::string table = "Title\nHU;density\n-1000;0,001\n\"0\";1 # water\n1200,5;1,75\n";
    fuzz(table, table.size(),
         [](const std::string& text) { render(small_ct(small_grid()), io::parse_calibration(text, "table")); });
}

} // namespace
} // namespace raydepth::test
