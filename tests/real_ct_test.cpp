// Real scans, from the folder that RAYDEPTH_DATA names.

#include "core/reference.hpp"
#include "io/text.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/process.hpp"
#include "tests/support/volumes.hpp"

#include <random>

namespace raydepth::test {
namespace {

struct Expected {
    Shot shot;
    glm::ivec2 pixel;
    double linear_mm;
    double nearest_mm;
};

/// The rows of expected.csv, from an independent integrator, for one series.
std::vector<Expected> expected_for(std::string_view series) {
    std::vector<Expected> rows;
    const std::string table = read_file(real_data("expected.csv"));
    for (const std::string_view line : io::split(table, "\n")) {
        const std::vector<std::string_view> cells = io::split(line, ",");
        if (cells[0] != series) continue;
        const auto at = [&](int column) { return io::parse_numbers(cells.at(column), 1, "", "a cell", "1")[0]; };
        rows.push_back({.shot = {.angles = {at(2), at(3), at(4)},
                                 .position = from_name<PatientPosition>(cells[1]).value_or(PatientPosition::hfs),
                                 .isocenter_mm = {at(5), at(6), at(7)},
                                 .sad_mm = at(8),
                                 .parallel = at(9) != 0,
                                 .stop_mm = io::parse_number(cells[10]),
                                 .size = {at(11), at(12)},
                                 .pixel_mm = at(13)},
                        .pixel = {at(14), at(15)},
                        .linear_mm = at(16),
                        .nearest_mm = at(17)});
    }
    return rows;
}

class Reference : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(RealCt, Reference, testing::Values("thorax", "head-plan", "knee/dicom/image", "tilt/a"),
                         [](const auto& each) { return std::string(io::split(each.param, "-/")[0]); });

TEST_P(Reference, ReproducesTheIndependentIntegrator) {
    RAYDEPTH_NEED_DATA(GetParam());
    const Volume volume = open(real_data(GetParam()));
    const std::vector<Expected> rows = expected_for(GetParam());
    ASSERT_EQ(rows.size(), 125U);
    for (auto [shot, pixel, linear_mm, nearest_mm] : rows) {
        EXPECT_NEAR(reference_depth_mm(volume, Calibration::standard(), shot, pixel), linear_mm, 0.001)
            << shot.as_options();
        shot.interpolation = Interpolation::nearest;
        EXPECT_NEAR(reference_depth_mm(volume, Calibration::standard(), shot, pixel), nearest_mm, 0.001)
            << shot.as_options();
    }
}

class RealCt : public OnEachBackend {
protected:
    static void expect_contract_on(const char* series) {
        RAYDEPTH_NEED_DATA(series);
        const Engine engine = engine_for(open(real_data(series)));
        const std::vector<Expected> rows = expected_for(series);
        std::vector<Shot> shots;
        for (std::size_t row = 0; row < rows.size(); row += 25) shots.push_back(rows[row].shot);
        // Along the patient, where thick slices are hardest, and on a diagonal, where aliasing is.
        for (const Angles angles : {Angles{90, 80}, Angles{75, 70}, Angles{45}}) {
            shots.push_back(shots.front());
            shots.back().angles = angles;
            shots.back().parallel = angles.couch_deg == 0;
        }
        // Zoomed in, where one edge can fill the image.
        std::mt19937 random(5);
        for (int view = 0; view < 24; ++view) {
            const glm::dvec3 offset_mm{random() % 40, random() % 40, random() % 40};
            shots.push_back({.angles = {15.0 * view + 7, 3.5 * view},
                             .isocenter_mm = shots[0].isocenter_mm + offset_mm - 20.0,
                             .size = {20, 20},
                             .pixel_mm = 0.1});
        }
        for (Shot& shot : shots) {
            for (const Interpolation interpolation : {Interpolation::linear, Interpolation::nearest}) {
                shot.interpolation = interpolation;
                expect_contract(engine, shot, render_poisoned(engine, shot));
            }
        }
    }

    static void expect_orbit_contract_on(const char* series) {
        RAYDEPTH_NEED_DATA(series);
        const Engine engine = engine_for(open(real_data(series)));
        bench::Errors errors;
        for (const Shot& shot : bench::orbit_workload(engine.volume(), {.size = {400, 400}})) {
            errors.add(bench::exact_pixels(engine, shot, 1500, errors.count()), render_poisoned(engine, shot));
        }
        EXPECT_LE(errors.mean_mm(), 0.05);
        EXPECT_LE(errors.quantile_mm(0.99), 0.3);
        EXPECT_LE(errors.quantile_mm(0.999), 1.0);
    }
};
RAYDEPTH_ON_EACH_BACKEND(RealCt);

TEST_P(RealCt, ThoraxMeetsTheContract) {
    expect_contract_on("thorax");
}
TEST_P(RealCt, HeadMeetsTheContract) {
    expect_contract_on("head-plan");
}
TEST_P(RealCt, KneeMeetsTheContract) {
    expect_contract_on("knee/dicom/image");
}
TEST_P(RealCt, TiltMeetsTheContract) {
    expect_contract_on("tilt/a");
}
TEST_P(RealCt, TheCouchEdgeOnMeetsTheContract) {
    RAYDEPTH_NEED_DATA("thorax");
    const Engine engine = engine_for(open(real_data("thorax")));
    for (const double gantry : {48.03, 61.03, 214.03, 228.03}) {
        for (const int side : {130, 400}) {
            const Shot shot{.angles = {gantry, 6.9, 281.6},
                            .position = PatientPosition::ffs,
                            .isocenter_mm = engine.volume().grid.centre_mm(),
                            .stop_mm = 31,
                            .size = {side, side},
                            .pixel_mm = 480.0 / side};
            expect_contract(engine, shot, render_poisoned(engine, shot), 17000);
        }
    }
}
TEST_P(RealCt, ThoraxOrbitMeetsThePooledContract) {
    expect_orbit_contract_on("thorax");
}
TEST_P(RealCt, HeadOrbitMeetsThePooledContract) {
    expect_orbit_contract_on("head-plan");
}
TEST_P(RealCt, KneeOrbitMeetsThePooledContract) {
    expect_orbit_contract_on("knee/dicom/image");
}
TEST_P(RealCt, TiltOrbitMeetsThePooledContract) {
    expect_orbit_contract_on("tilt/a");
}

} // namespace
} // namespace raydepth::test
