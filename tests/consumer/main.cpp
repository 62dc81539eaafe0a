#include <engine/study.hpp>

int main(int count, char** arguments) try {
    raydepth::Progress progress;
    const auto study = raydepth::Study::open({.input = {count > 1 ? arguments[1] : "phantom"}}, {}, progress);
    const raydepth::Shot shot = study.shots({.gantry_deg = {90}, .size = {1, 1}}).front();
    fmt::print("{:.1f}\n", study.engine().render(shot).front());
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
