// The modes, meshes and geometry files through the real executable, and what its outputs say of themselves.

#include "tests/support/cli_fixture.hpp"
#include "tests/support/dicom_writer.hpp"
#include "tests/support/rt_writer.hpp"
#include "tests/support/saved.hpp"
#include "tests/support/volumes.hpp"

#include <glm/geometric.hpp>
#include <nlohmann/json.hpp>

#include <cstring>

namespace raydepth::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

class CliModes : public CommandTest {
protected:
    const std::string small_chest = "render phantom:48x48x36 --size 64x48 ";
};

TEST_F(CliModes, TheRecordedOptionsReproduceEachMode) {
    for (const auto& [options, units] : {std::pair{"--mode drr --energy 42", "ln(I0/I)"},
                                         {"--mode mip --crop :,-50:60,:", "HU"},
                                         {"--mode surface --level -400", "mm of water"},
                                         {"--detector 20,-5,0.1,1.5", "mm of water"}}) {
        succeed(small_chest + options + " --gantry 30 --pixel 7 -o first.mha");
        const SavedMap first(folder / "first.mha");
        EXPECT_EQ(first.field("raydepth_units"), units);
        EXPECT_EQ(first.field("raydepth_version"), RAYDEPTH_VERSION);
        succeed("render phantom:48x48x36 -o again.mha " + first.field("raydepth_options"));
        EXPECT_TRUE(read_file(folder / "again.mha") == first.bytes) << options;
    }
}

TEST_F(CliModes, ARadiographIsGreyWithAirBlackAndEachPresetLooksDifferent) {
    succeed(small_chest + "--mode drr -o drr.png");
    io::Picture radiograph = read_png(folder / "drr.png");
    EXPECT_EQ(radiograph.at(0, 0), glm::u8vec3(0));
    EXPECT_GT(radiograph.at(32, 30).r, 128);
    EXPECT_TRUE(std::ranges::all_of(radiograph.pixels, [](glm::u8vec3 pixel) { return pixel.r == pixel.b; }));
    std::vector<std::vector<glm::u8vec3>> pictures;
    for (const char* preset : names_of<Preset>) {
        succeed(small_chest + "--mode volume -o volume.png --preset " + preset);
        const std::vector<glm::u8vec3> pixels = read_png(folder / "volume.png").pixels;
        EXPECT_GT(std::ranges::count_if(pixels, [](glm::u8vec3 pixel) { return pixel.r > 30; }), 20) << preset;
        EXPECT_EQ(std::ranges::count(pictures, pixels), 0) << preset;
        pictures.push_back(pixels);
    }
    succeed(small_chest + "--mode volume -o volume.png --transfer " + transfer_text(transfer_of(Preset::vessels)));
    EXPECT_TRUE(read_png(folder / "volume.png").pixels == pictures.back());
}

TEST_F(CliModes, WrongUsageIsRefusedWithItsCause) {
    for (const auto& [line, cause] :
         {std::pair{"render phantom --mode volume -o a.mha", "must end in .png"},
          {"render phantom --energy 80 -o a.png", "--energy needs --mode drr"},
          {"render phantom --mode drr --energy 1 -o a.png", "from 15 to 20000"},
          {"render phantom --mode mip --shift 0,0,1 -o a.png", "--shift needs --mode depth"},
          {"render phantom --mode surface --window 0,9 -o a.png", "without --by-depth"},
          {"render phantom --mode volume --transfer 9:0:ffffff,1:1:ffffff -o a.png", "must rise"},
          {"render phantom --mode volume --transfer 1:0:red,9:1:blue -o a.png", "300:0.8:ffe0c0"},
          {"render phantom --mode volume --transfer 1:0:ffffff,9:80:ffffff -o a.png", "from 0 to 1"},
          {"render phantom --crop 9:1,:,: -o a.png", "rising range"},
          {"render phantom --geometry a.json --gantry 9 -o a.png", "excludes"},
          {"surface phantom -o a.obj", ".stl or .ply"}}) {
        const Finished finished = run_raydepth(words(line), folder);
        EXPECT_EQ(finished.status, 2) << line;
        EXPECT_THAT(finished.err, HasSubstr(cause));
    }
    EXPECT_THAT(folder.list(), testing::IsEmpty());
}

TEST_F(CliModes, AReportAndItsMatricesGiveTheSameViewsAgain) {
    for (const std::string rays : {"", " --parallel"}) {
        const Finished first = succeed(
            small_chest + "--gantry 20:200:70 --couch 15 --isocenter 9,-5,30 --stop 10 --json -o first.mha" + rays);
        json matrices;
        for (const json report = json::parse(first.out); const json& view : report["views"])
            matrices.push_back(view["projection_matrix"]);
        write_file(folder / "report.json", first.out);
        write_file(folder / "matrices.json", matrices.dump());
        succeed("render phantom:48x48x36 --geometry report.json --stop 10 -o vectors.mha");
        succeed(small_chest + "--geometry matrices.json --isocenter 9,-5,30 --stop 10 -o matrices.mha");
        for (const char* again : {"vectors.mha", "matrices.mha"})
            EXPECT_THAT(SavedMap(folder / again).depth_mm,
                        testing::Pointwise(testing::FloatNear(0.01F), SavedMap(folder / "first.mha").depth_mm));
    }
}

TEST_F(CliModes, AnEightBitRawVolumeBecomesTheSameMeshAsStlAndAsPly) {
    std::string bytes;
    for (int at = 0; at < 32 * 32 * 32; ++at) {
        const double from_centre = glm::distance(glm::dvec3(at % 32, at / 32 % 32, at / 1024), glm::dvec3(15.5));
        bytes += static_cast<char>(static_cast<int>(std::max(200 - 10 * from_centre, 0.0)));
    }
    write_file(folder / "ball_32x32x32_uint8.raw", bytes);
    const std::string command = "surface ball_32x32x32_uint8.raw --spacing 2,2,2 --json ";
    EXPECT_THAT(run_raydepth(words(command + "-o ball.stl"), folder).err, HasSubstr("give a --level"));
    const json report = json::parse(succeed(command + "--level 100 -o ball.stl").out);
    succeed(command + "--level 100 -o ball.ply");
    const std::size_t vertices = report["vertices"], triangles = report["triangles"];
    const std::string stl = read_file(folder / "ball.stl"), ply = read_file(folder / "ball.ply");
    const std::size_t first_vertex = ply.find("end_header\n") + 11, first_face = first_vertex + 12 * vertices;
    ASSERT_EQ(stl.size(), 84 + 50 * triangles);
    ASSERT_EQ(ply.size(), first_face + 13 * triangles);
    EXPECT_THAT(stl.substr(0, 80), HasSubstr("SPACE=LPS mm --level 100"));
    EXPECT_THAT(ply, HasSubstr(fmt::format("element face {}\n", triangles)));
    for (std::size_t at = 0; at < triangles; ++at) {
        std::array<glm::vec3, 4> facet{};
        std::array<int, 3> corners{};
        std::memcpy(facet.data(), &stl[84 + 50 * at], sizeof(facet));
        std::memcpy(corners.data(), &ply[first_face + 13 * at + 1], sizeof(corners));
        for (int corner = 0; corner < 3; ++corner)
            ASSERT_EQ(ply.substr(first_vertex + 12 * corners.at(corner), 12),
                      stl.substr(96 + 50 * at + 12 * corner, 12));
        ASSERT_NEAR(glm::distance(facet[1], glm::vec3(31)), 20, 0.3);
        ASSERT_GT(glm::dot(facet[0], glm::normalize(facet[1] - 31.0F)), 0.5);
    }
}

TEST_F(CliModes, ABodyHidesWhatIsOutsideItFromAMeshAndFromAPicture) {
    save_planned_block(folder / "ct");
    const auto vertices = [&](const std::string& more) {
        return json::parse(succeed("surface ct --level -500 --json -o a.ply" + more).out)["vertices"];
    };
    EXPECT_EQ(vertices(" --body Target"), 6 * 8 * 8);
    EXPECT_GT(vertices(""), 6 * 8 * 8);
    succeed("render ct --mode mip --body Target --parallel --size 3x1 --pixel 25 -o a.mha");
    EXPECT_THAT(SavedMap(folder / "a.mha").depth_mm, testing::ElementsAre(-1000, testing::FloatNear(0, 0.01F), -1000));
}

TEST_F(CliModes, NoOutputNamesThePatientOrAFolder) {
    const std::string ct = "Doe_Jane/ct", mask = "Doe_Jane/Doe_Jane_target.nrrd";
    std::filesystem::create_directory(folder / "Doe_Jane");
    save_planned_block(folder / ct, true);
    std::string header = "NRRD0004\ntype: uchar\ndimension: 3\nspace: left-posterior-superior\nsizes: 2 2 2\nspace "
                         "directions: (9,0,0) (0,9,0) (0,0,9)\nspace origin: (0,0,0)\nencoding: raw\n\n";
    write_file(folder / mask, header + std::string(8, 1));
    const std::string study =
        ct + " --beam 1 --structure " + mask + ":1 --override " + mask + "=1.5 --body " + mask + " --json -o ";
    for (const auto& [command, output] : {std::pair{"render --size 8x8 --to distal ", "a.mha"},
                                          {"render --size 8x8 ", "a.png"},
                                          {"render --size 8x8 ", "a.tif"},
                                          {"depth-volume ", "a.nii"},
                                          {"angles --gantry 0:90:45 ", "a.csv"},
                                          {"angles --gantry 0:90:45 ", "b.png"}}) {
        EXPECT_THAT(succeed(command + study + output).out, Not(HasSubstr("Doe")));
        const std::string saved = read_file(folder / output);
        EXPECT_EQ(saved.find("Doe_"), std::string::npos) << output;
        EXPECT_NE(saved.find("--structure MASK:1"), std::string::npos) << output;
        EXPECT_NE(saved.find(RAYDEPTH_VERSION), std::string::npos) << output;
    }
}

TEST(Text, NeitherKindOfControlCharacterReachesATerminal) {
    EXPECT_EQ(io::printable("a\x1b[2J\u009b2J 45\u00b0"), "a?[2J?2J 45\u00b0");
}

} // namespace
} // namespace raydepth::test
