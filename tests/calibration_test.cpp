#include "core/density.hpp"
#include "io/calibration_file.hpp"
#include "tests/support/dicom_writer.hpp"
#include "tests/support/volumes.hpp"

#include <gmock/gmock.h>

namespace raydepth::test {
namespace {

using testing::HasSubstr;

TEST(Calibration, IsLinearBetweenPointsAndConstantBeyondThem) {
    const Calibration electrons = Calibration::standard(), protons = io::read_calibration("stopping-power");
    for (const auto& [hu, density] :
         {std::pair{-3024, 0.001}, {0, 1}, {50, 1.0475}, {3000, 2.505}, {3071, 2.505}, {8140, 3.76}, {30000, 6.6}}) {
        EXPECT_DOUBLE_EQ(electrons.density(hu), density);
    }
    EXPECT_DOUBLE_EQ(protons.density(-500), 0.50053);
    EXPECT_DOUBLE_EQ(protons.density(3050), 2.5312);
}

TEST(Calibration, CountsSaturatedVoxelsAndThosePastTheTable) {
    const Volume row = sampled({.size = {10, 1, 1}}, [](glm::dvec3 at) { return at.x < 3 ? 3071 : at.x * 100 - 500; });
    const Calibration table("short", {{0, 1}, {350, 1.2}});
    const ValueRange range = value_range(row);
    EXPECT_EQ(std::tuple(range.saturated, count_below_table(row, range, table), count_above_table(row, range, table)),
              std::tuple(3, 2, 4));
    EXPECT_EQ(survey(row, range, table).size(), 3U);
}

TEST(CalibrationFile, ReadsTheSameTableHoweverItWasSaved) {
    for (const char* text :
         {"-1000 0.001\n0 1\n1200.5 1.75\n", "-1000\t0.001\r\n0\t1\r\n1200.5\t1.75",
          "\uFEFFHU,Density\n-1000,0.001\n\n0,1\n1200.5,1.75\n,\n",
          "Scanner 2, 120 kV\nHU;Dichte\n-1000;0,001\n0;1\n1200,5;1,75\n",
          "# matRad\n1200.5   1.75 # bone\n 0 1\n-1000 1e-3\n", "-1000\t0,001\r0\t1,0\r1200,5\t1,75\r",
          "\"HU\",\"rho\"\n\"-1000\",\"0,001\"\n\"0\",\"1\"\n\"1200,5\",\"1,75\"\n",
          "\u22121000, 0.001, air\n+0, 1, water\n0, 1, water\n1200.5, 1.75, dense bone\n",
          "Density,HU\n0.001,-1000\n1,0\n1.75,1200.5", "-1000.000 0.001\n0.000 1.000\n1200.500 1.750",
          "CT 2 of 2027\n-1000,0.001,dry air\n0,1,pure water\n1200.5,1.75,bone\n"}) {
        std::vector<double> numbers;
        const Calibration table = io::parse_calibration(text, "table");
        for (const auto& [hu, density] : table.points()) numbers.insert(numbers.end(), {hu, density});
        EXPECT_THAT(numbers, testing::ElementsAre(-1000, 0.001, 0, 1, 1200.5, 1.75)) << text;
    }
}

TEST(CalibrationFile, ABadOneIsRefusedWithItsLine) {
    for (const auto& [text, cause] : {std::pair{"-1000 0\n0 one\n9 2", "line 2"},
                                      {"-1O00 0\n0 1\n9 2", "line 1"},
                                      {"HU rho\n-1000 1.2\n0 1000", "line 3"},
                                      {"0 1\n9 -1", "line 2"},
                                      {"0 1\n\n5 2\n0 1.1", "lines 1 and 4"},
                                      {"-1000,0,001\n0,1,0", "line 1"},
                                      {"-1.000;0,001\n0;1\n3.000;2,5", "thousands"},
                                      {"0 1\n5\n9 2", "line 2"},
                                      {"0 1\n5 nan", "line 2"},
                                      {"0.001 -1000\n1 0", "HU comes first"},
                                      {"HU,rho\nNaN,0.001\n0,1\n9,2", "line 2"},
                                      {"-9,0\n#N/A,1\n9,2", "line 2"},
                                      {"\"-1,000\",0\n350.5,1.2", "thousands"},
                                      {"about -1000,0.001\n0,1\n9,2", "line 1"},
                                      {"0 1\n", "two rows"},
                                      {"", "two rows"}}) {
        EXPECT_THAT(refusal([&] { io::parse_calibration(text, "table"); }), HasSubstr(cause)) << text;
    }
}

} // namespace
} // namespace raydepth::test
