#include "core/attenuation.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace raydepth {
namespace {

struct Coefficients {
    double energy_kev;
    double water;
    double bone;
};

// Mass attenuation coefficients in cm2/g, of liquid water and ICRU-44 cortical bone: Hubbell and Seltzer, NIST
// Standard Reference Database 126, table 4.
constexpr auto nist = std::to_array<Coefficients>(
    {{10, 5.329, 28.51},       {15, 1.673, 9.032},        {20, 0.8096, 4.001},       {30, 0.3756, 1.331},
     {40, 0.2683, 0.6655},     {50, 0.2269, 0.4242},      {60, 0.2059, 0.3148},      {80, 0.1837, 0.2229},
     {100, 0.1707, 0.1855},    {150, 0.1505, 0.1480},     {200, 0.1370, 0.1309},     {300, 0.1186, 0.1113},
     {400, 0.1061, 0.09908},   {500, 0.09687, 0.09022},   {600, 0.08956, 0.08332},   {800, 0.07865, 0.07308},
     {1000, 0.07072, 0.06566}, {1250, 0.06323, 0.05871},  {1500, 0.05754, 0.05346},  {2000, 0.04942, 0.04607},
     {3000, 0.03969, 0.03745}, {4000, 0.03403, 0.03257},  {5000, 0.03031, 0.02946},  {6000, 0.02770, 0.02734},
     {8000, 0.02429, 0.02467}, {10000, 0.02219, 0.02314}, {15000, 0.01941, 0.02132}, {20000, 0.01813, 0.02068}});

/// A cubic through the four nearest rows, in logarithms. Straight lines would be 4% out at 25 keV.
double mass_coefficient(double energy_kev, double Coefficients::* material) {
    const std::ptrdiff_t above =
        std::ranges::upper_bound(nist, energy_kev, {}, &Coefficients::energy_kev) - nist.begin();
    const std::span rows = std::span(nist).subspan(std::clamp<std::ptrdiff_t>(above - 2, 0, std::ssize(nist) - 4), 4);
    double logarithm = 0;
    for (const Coefficients& row : rows) {
        double weight = 1;
        for (const Coefficients& other : rows) {
            if (&other != &row)
                weight *= std::log(energy_kev / other.energy_kev) / std::log(row.energy_kev / other.energy_kev);
        }
        logarithm += weight * std::log(row.*material);
    }
    return std::exp(logarithm);
}

} // namespace

double water_per_mm(double energy_kev) {
    return mass_coefficient(energy_kev, &Coefficients::water) / 10;
}

double bone_per_mm(double energy_kev) {
    constexpr double grams_per_cm3 = 1.92;
    return grams_per_cm3 * mass_coefficient(energy_kev, &Coefficients::bone) / 10;
}

Calibration attenuation_table(double energy_kev) {
    constexpr double scanner_kev = 70;
    const auto bone_excess = [](double kev) { return bone_per_mm(kev) / water_per_mm(kev) - 1; };
    const double per_hu = bone_excess(energy_kev) / bone_excess(scanner_kev) / 1000;
    return {"attenuation", {{-1000, 0}, {0, 1}, {(max_density - 1) / per_hu, max_density}}};
}

} // namespace raydepth
