#pragma once

#include "engine/engine.hpp"

#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

/// Skips the test, saying what it lacks. Where RAYDEPTH_TEST_REQUIRE lists `need`, that is a failure instead.
#define RAYDEPTH_NEED(need, is_there, what)                                                                            \
    if (!(is_there)) {                                                                                                 \
        if (::raydepth::test::is_required(need)) FAIL() << "this run must have " << (what);                            \
        GTEST_SKIP() << "needs " << (what);                                                                            \
    }

#define RAYDEPTH_NEED_GPU() RAYDEPTH_NEED("gpu", !::raydepth::find_hardware().gpus.empty(), "a CUDA GPU")
#define RAYDEPTH_NEED_DATA(set)                                                                                        \
    RAYDEPTH_NEED("data", !::raydepth::test::real_data(set).empty(), std::string(set) + " in RAYDEPTH_DATA")

namespace raydepth::test {

bool is_required(std::string_view need);

/// A file in the folder RAYDEPTH_DATA, or a path within one of its archives, which is unpacked once. Empty if absent.
std::filesystem::path real_data(const std::string& name);

/// Where the test program and raydepth itself are.
std::filesystem::path program_folder();

struct BackendCase {
    const char* name;
    Machine machine;

    friend std::ostream& operator<<(std::ostream& out, const BackendCase& each) { return out << each.name; }
};

/// A test that runs on the CPU, and on each layout of the GPU.
class OnEachBackend : public testing::TestWithParam<BackendCase> {
protected:
    void SetUp() override;
    static Engine engine_for(Volume volume, const char* calibration = "electron-density");
};

/// Renders into a buffer of NaN, and fails the test unless every pixel and nothing around them was written.
std::vector<float> render_poisoned(const Engine& engine, const Shot& shot, Block block = {16, 16});
std::vector<float> depth_volume_poisoned(const Engine& engine, const Shot& shot, VoxelBlock block = {8, 4, 2});

} // namespace raydepth::test

#define RAYDEPTH_ON_EACH_BACKEND(suite)                                                                                \
    INSTANTIATE_TEST_SUITE_P(On, suite,                                                                                \
                             testing::Values(test::BackendCase{"cpu", {BackendKind::cpu}},                             \
                                             test::BackendCase{"cuda_layered", {BackendKind::cuda, Layout::layered}},  \
                                             test::BackendCase{"cuda_lean", {BackendKind::cuda, Layout::lean}}),       \
                             [](const auto& each) { return each.param.name; })
