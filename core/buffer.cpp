#include "core/buffer.hpp"

#include "core/error.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <string>

namespace raydepth {
namespace {

constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

/// Linux lends memory that it does not have, and kills the borrower later; so ask first.
std::size_t available_bytes() {
    std::ifstream meminfo("/proc/meminfo");
    std::size_t kibibytes = 0;
    for (std::string word; meminfo >> word;) {
        if (word == "MemAvailable:" && meminfo >> kibibytes) return kibibytes * 1024;
    }
    return std::numeric_limits<std::size_t>::max();
}

} // namespace

void require_memory(std::size_t bytes) {
    if (bytes > 16 * huge_page_bytes && bytes > available_bytes()) {
        throw Error(
            "this needs another {:.1f} GB of memory and {:.1f} GB is free; close other programs, or ask for less",
            static_cast<double>(bytes) / 1e9, static_cast<double>(available_bytes()) / 1e9);
    }
}

void* allocate_zeroed(std::size_t bytes) {
    require_memory(bytes);
    void* memory = std::calloc(std::max<std::size_t>(bytes, 1), 1);
    if (memory == nullptr) throw Error("the system refused {:.1f} GB of memory", static_cast<double>(bytes) / 1e9);
    // Huge pages make both the first touch and the scattered reads of ray casting several times cheaper.
    void* aligned = memory;
    if (std::align(huge_page_bytes, huge_page_bytes, aligned, bytes) != nullptr) madvise(aligned, bytes, MADV_HUGEPAGE);
    return memory;
}

} // namespace raydepth
