#include "io/dicom/pixels.hpp"

#include "core/error.hpp"
#include "io/dicom/codecs.hpp"
#include "io/hu_store.hpp"

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcdict.h>
#include <dcmtk/dcmdata/dcpixel.h>
#include <dcmtk/dcmdata/dcpixseq.h>
#include <dcmtk/dcmdata/dcpxitem.h>
#include <dcmtk/dcmdata/dcrledrg.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <dcmtk/dcmjpeg/djdecode.h>
#include <dcmtk/oficonv/iconv.h>
#include <dlfcn.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <mutex>

namespace raydepth::io::dicom {
namespace {

void check(const OFCondition& status) {
    if (status.bad()) throw Error("its pixels are cut short or corrupt ({})", status.text());
}

/// The frames of one file.
class FrameReader {
public:
    FrameReader(const Files& files, const Slice& slice) : file_(slice.file), format_(slice.format) {
        check(files.parse(*file_, parsed_));
        DcmElement* element = nullptr;
        parsed_.getDataset()->findAndGetElement(DCM_PixelData, element);
        pixels_ = dynamic_cast<DcmPixelData*>(element);
        if (pixels_ == nullptr) throw Error("it ends before its pixels");
        syntax_ = parsed_.getDataset()->getOriginalXfer();
        if (DcmXfer(syntax_).usesEncapsulatedFormat()) {
            find_fragments();
            return;
        }
        // A little padding is harmless, but a row's worth means that the header has the size wrong.
        const std::size_t wanted = format_.frame_bytes() * format_.frames, held = pixels_->getLength();
        if (held < wanted ||
            held > wanted + std::max(std::min(format_.size.x, format_.size.y) * format_.bits_allocated / 8 - 1, 1)) {
            throw Error("it has {} bytes of pixels, and its header calls for {}", held, wanted);
        }
    }

    const File* file() const { return file_; }

    /// Stored values in this machine's byte order. They last until the next call.
    std::span<const std::uint8_t> read(int frame) {
        frame_.resize(format_.frame_bytes() + 1); // DCMTK wants an even length.
        const std::span pixels = std::span(frame_).first(format_.frame_bytes());
        switch (syntax_) {
        case EXS_JPEGLSLossless:
        case EXS_JPEGLSLossy: decode_jpeg_ls(codestream(frame), format_, pixels); break;
        case EXS_JPEG2000LosslessOnly:
        case EXS_JPEG2000:
        case EXS_HighThroughputJPEG2000LosslessOnly:
        case EXS_HighThroughputJPEG2000withRPCLOptionsLosslessOnly:
        case EXS_HighThroughputJPEG2000: decode_jpeg_2000(codestream(frame), format_, pixels); break;
        default: decode_with_dcmtk(frame);
        }
        return pixels;
    }

private:
    /// Offset tables are often empty or wrong. But a frame either is one fragment, or begins with a JPEG marker that
    /// cannot occur inside one.
    void find_fragments() {
        DcmPixelSequence* sequence = nullptr;
        check(pixels_->getEncapsulatedRepresentation(syntax_, nullptr, sequence));
        for (DcmObject* item = nullptr; (item = sequence->nextInContainer(item)) != nullptr;)
            items_.push_back(static_cast<DcmPixelItem*>(item));
        if (std::ranges::any_of(items_, [&](DcmPixelItem* item) { return item->getLength() > file_->bytes; }))
            throw Error("its pixels are cut short or corrupt");
        const bool one_each = std::ssize(items_) == format_.frames + 1;
        for (std::size_t item = 1; item < items_.size(); ++item) {
            std::array<std::uint8_t, 3> start{};
            if (!one_each && format_.frames > 1 && items_[item]->getLength() >= start.size())
                check(items_[item]->getPartialValue(start.data(), 0, start.size()));
            const bool has_marker = start[0] == 0xFF && (start[1] == 0xD8 || start[1] == 0x4F) && start[2] == 0xFF;
            if (item == 1 || one_each || has_marker) frame_starts_.push_back(item);
        }
        if (std::ssize(frame_starts_) != format_.frames)
            throw Error("it holds {} compressed frames, and its header says {}", frame_starts_.size(), format_.frames);
        frame_starts_.push_back(items_.size());
    }

    std::vector<std::uint8_t> codestream(int frame) {
        std::vector<std::uint8_t> joined;
        for (std::size_t item = frame_starts_[frame]; item < frame_starts_[frame + 1]; ++item) {
            const Uint32 length = items_[item]->getLength();
            joined.resize(joined.size() + length);
            if (length > 0) check(items_[item]->getPartialValue(&joined[joined.size() - length], 0, length));
        }
        return joined;
    }

    void decode_with_dcmtk(int frame) {
        auto first_item = static_cast<Uint32>(frame_starts_.empty() ? 0 : frame_starts_[frame]);
        OFString colour_model;
        const OFCondition status = pixels_->getUncompressedFrame(parsed_.getDataset(), frame, first_item, frame_.data(),
                                                                 frame_.size() & ~1U, colour_model);
        if (status == EC_CannotChangeRepresentation)
            throw Error("it is damaged, or {} is not supported", DcmXfer(syntax_).getXferName());
        check(status);
    }

    const File* file_;
    PixelFormat format_;
    DcmFileFormat parsed_;
    DcmPixelData* pixels_ = nullptr;
    E_TransferSyntax syntax_ = EXS_Unknown;
    std::vector<DcmPixelItem*> items_; ///< The offset table, then the fragments.
    std::vector<std::size_t> frame_starts_;
    std::vector<std::uint8_t> frame_;
};

template <class Word, class Out>
void rescale_words(const std::uint8_t* words, const Slice& slice, Out* out) {
    // Shifting up and back drops the unused bits, which may hold overlays, and extends the sign.
    const PixelFormat& format = slice.format;
    const int up = 31 - format.high_bit, down = 32 - format.bits_stored;
    const std::int32_t kept = format.is_signed || down == 0 ? -1 : static_cast<std::int32_t>(~0U >> down);
    const std::int32_t first_pad = format.first_padding, last_pad = format.last_padding;
    const auto slope = static_cast<float>(slice.rescale.slope), intercept = static_cast<float>(slice.rescale.intercept);
    store_hu(out, format.pixel_count(), [=](std::size_t at) {
        Word word = 0;
        std::memcpy(&word, words + at * sizeof(Word), sizeof(Word));
        const std::int32_t stored = (static_cast<std::int32_t>(static_cast<std::uint32_t>(word) << up) >> down) & kept;
        const float hu = static_cast<float>(stored) * slope + intercept;
        return stored >= first_pad && stored <= last_pad ? air_hu : hu;
    });
}

/// Calls `use(index, decode)` for each slice, in parallel. `decode(Out*)` writes the slice's HU.
template <class Use>
void for_each_slice(const Files& files, std::span<const Slice> slices, Progress& progress, Use use) {
    // A thread keeps its last file open, as the next frame is likely to be in it.
    tbb::enumerable_thread_specific<std::unique_ptr<FrameReader>> readers;
    tbb::parallel_for(std::size_t{0}, slices.size(), [&](std::size_t index) {
        const Slice& slice = slices[index];
        try {
            std::unique_ptr<FrameReader>& reader = readers.local();
            if (!reader || reader->file() != slice.file) reader = std::make_unique<FrameReader>(files, slice);
            const std::uint8_t* words = reader->read(slice.frame).data();
            use(index, [&](auto* out) {
                if (slice.format.bits_allocated == 8) rescale_words<std::uint8_t>(words, slice, out);
                if (slice.format.bits_allocated == 16) rescale_words<std::uint16_t>(words, slice, out);
                if (slice.format.bits_allocated == 32) rescale_words<std::uint32_t>(words, slice, out);
            });
        } catch (const Error& error) {
            throw damaged_slice(slice.name(), error.what());
        }
        progress.advance();
    });
}

/// DCMTK has the path of its dictionary and character sets baked in. A package keeps them in the same place relative
/// to the library, wherever it is moved.
void find_dcmtk_data() {
    // That name is text within the library, whereas the address of a function may be a stub in the program.
    Dl_info library{};
    if (dladdr(dcmFindNameOfUID(UID_CTImageStorage), &library) == 0) return;
    const std::filesystem::path data =
        std::filesystem::path(library.dli_fname).parent_path() / "../share/dcmtk-" OFFIS_DCMTK_VERSION "/";
    OFiconv_setpath(data.c_str());
    if (dcmDataDict.isDictionaryLoaded()) return;
    dcmDataDict.wrlock().loadDictionary((data / "dicom.dic").c_str());
    dcmDataDict.wrunlock();
}

} // namespace

void prepare_dcmtk() {
    static std::once_flag once;
    std::call_once(once, [] {
        OFLog::configure(OFLogger::OFF_LOG_LEVEL);
        find_dcmtk_data();
        DJDecoderRegistration::registerCodecs();
        DcmRLEDecoderRegistration::registerCodecs();
        // Some anonymisers turn known elements into UN.
        dcmEnableUnknownVRConversion.set(OFTrue);
    });
}

decltype(Volume::values) decode_slices(const Files& files, std::span<const Slice> slices, Progress& progress) {
    const std::size_t pixels = slices.front().format.pixel_count();
    return fill_values(pixels * slices.size(), [&](auto* out) {
        progress.begin("Decoding slices", slices.size());
        for_each_slice(files, slices, progress,
                       [&](std::size_t index, const auto& decode) { decode(out + index * pixels); });
    });
}

std::vector<std::size_t> fingerprints(const Files& files, std::span<const Slice> slices, Progress& progress) {
    std::vector<std::size_t> hashes(slices.size());
    progress.begin("Comparing slices at the same place", slices.size());
    for_each_slice(files, slices, progress, [&](std::size_t index, const auto& decode) {
        std::vector<float> hu(slices[index].format.pixel_count());
        decode(hu.data());
        hashes[index] =
            std::hash<std::string_view>{}({reinterpret_cast<const char*>(hu.data()), hu.size() * sizeof(float)});
    });
    return hashes;
}

} // namespace raydepth::io::dicom
