#pragma once

#include "core/progress.hpp"
#include "io/dicom/header.hpp"

#include <span>
#include <vector>

namespace raydepth::io::dicom {

/// Slices of one series that share a size, spacing and direction, in order along their normal.
using Stack = std::vector<Slice>;

/// Sorts slices into stacks, in which positions may still repeat.
std::vector<Stack> sort_into_stacks(std::vector<Slice> slices);

/// Whether this is a lone image in a series that has a real stack: a key image or an unlabelled localizer.
bool is_stray(const Stack& stack, std::span<const Stack> all);

/// Throws Error if `stack` lacks a slice only because that slice's header has another size or spacing.
void refuse_misfits(const Stack& stack, std::span<const Stack> all);

/// Drops identical duplicates, and splits what still repeats into the phases of a 4D scan.
std::vector<Stack> separate_phases(const Files& files, const Stack& stack, Progress& progress);

/// How far along its stack's normal a slice lies.
double height_mm(const Slice& slice, const Slice& first);

} // namespace raydepth::io::dicom
