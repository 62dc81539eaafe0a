#include "tests/support/volumes.hpp"

#include <glm/common.hpp>
#include <gtest/gtest.h>

namespace raydepth::test {
namespace {

TEST(Phantom, HasEachTissueWhereItBelongs) {
    const Volume chest = open(io::Input{});
    ASSERT_EQ(chest.grid.size, glm::ivec3(512, 512, 284));
    const auto& hu = std::get<Buffer<std::int16_t>>(chest.values);
    for (const auto& [name, place, expected_hu] : {std::tuple{"air", glm::dvec3(0, -180, 0), -1000},
                                                   {"fat", {0, 110, 0}, -100},
                                                   {"tumour", {-76, 14, 54}, 38},
                                                   {"left ventricle", {44, -32, -52}, 160},
                                                   {"trachea", {0, 2, 130}, -990},
                                                   {"vertebra", {0, 60, -1}, 290},
                                                   {"liver", {-60, 0, -130}, 62},
                                                   {"couch foam", {0, 132, 0}, -940},
                                                   {"lung", {100, -20, 20}, -850}}) {
        const glm::ivec3 voxel(glm::round((place - chest.grid.origin_mm) / chest.grid.spacing_mm()));
        EXPECT_NEAR(hu[chest.grid.offset_of(voxel)], expected_hu, 55) << name;
    }
}

TEST(Phantom, IsTheSameEveryTimeAtAnySize) {
    for (const char* size : {"1x1x1", "524x340x1", "33x20x71"})
        EXPECT_EQ(voxels_of(phantom(size)), voxels_of(phantom(size)));
    EXPECT_EQ(phantom("33x20x71").grid.size, glm::ivec3(33, 20, 71));
    EXPECT_THROW(phantom("9000x8x8"), Error);
    EXPECT_THROW(phantom("8x8"), UsageError);
}

} // namespace
} // namespace raydepth::test
