#pragma once

#include "tests/support/dicom_writer.hpp"
#include "tests/support/process.hpp"
#include "tests/support/volumes.hpp"

#include <gmock/gmock.h>

namespace raydepth::test {

/// A small CT, that CT as a series, and a folder to save it in.
class Dicom : public testing::Test {
protected:
    Volume opened(const std::string& wanted_series = {}) const { return open(io::Input{folder.path(), wanted_series}); }
    std::string why_refused() const {
        return refusal([this] { opened(); });
    }
    Volume round_trip(E_TransferSyntax syntax = EXS_LittleEndianExplicit) {
        series.save(folder.path(), syntax);
        return opened();
    }

    Scratch folder;
    Volume ct = small_ct(small_grid());
    Series series{ct};
};

} // namespace raydepth::test
