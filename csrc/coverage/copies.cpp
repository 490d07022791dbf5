#include "coverage/copies.hpp"

#include <algorithm>
#include <tuple>

#include "text/hash.hpp"

namespace fastsim::coverage {
namespace {

constexpr size_t kStartSize = 8;
constexpr uint64_t kBase = 0x9E3779B97F4A7C15;

uint64_t extended(uint64_t hash, char byte) { return hash * kBase + static_cast<uint8_t>(byte); }

// The first `size` (1..8) of eight readable bytes.
uint64_t start_of(const char* at, size_t size) {
    return (detail::load64(at) & ~uint64_t{0} >> (64 - 8 * size)) + size;
}

// Only ASCII counts, since many scripts put no space between words.
bool is_inside_word(std::string_view text, size_t at) {
    const auto is_word = [](char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9'); };
    return at > 0 && at < text.size() && is_word(text[at - 1]) && is_word(text[at]);
}

}  // namespace

CopyFinder::CopyFinder(std::vector<std::string> strings) : strings_(std::move(strings)) {
    for (uint32_t i = 0; i < strings_.size(); ++i) {
        const std::string& string = strings_[i];
        if (string.empty()) continue;
        char first[kStartSize] = {};
        const size_t start_size = string.copy(first, kStartSize);
        if (!std::count(start_sizes_.begin(), start_sizes_.end(), start_size))
            start_sizes_.push_back(start_size);
        uint64_t hash = 0;
        for (char byte : string) hash = extended(hash, byte);
        entries_.push_back(
            {start_of(first, start_size), hash, static_cast<uint32_t>(string.size()), i});
    }
    std::sort(entries_.begin(), entries_.end(), [](const Entry& a, const Entry& b) {
        return std::tie(a.start, a.size, a.hash) < std::tie(b.start, b.size, b.hash);
    });
    // Nearly every look-up fails, and a sparse table lets it fail at the first slot.
    starts_.reset(4 * entries_.size());
    for (uint32_t i = 0; i < entries_.size(); ++i) {
        const Entry& entry = entries_[i];
        if (starts_.add(entry.start) == sizes_of_start_.size()) {
            sizes_of_start_.push_back(static_cast<uint32_t>(sizes_.size()));
        } else if (entry.size == sizes_.back().size) {
            continue;
        }
        uint64_t power = 1;
        for (size_t k = 0; k < entry.size; ++k) power *= kBase;
        sizes_.push_back({power, entry.size, i});
    }
    sizes_of_start_.push_back(static_cast<uint32_t>(sizes_.size()));
    sizes_.push_back({0, 0, static_cast<uint32_t>(entries_.size())});
}

void CopyFinder::find(std::string_view text, Scratch& scratch, std::vector<uint32_t>& out) const {
    scratch.is_found.resize(strings_.size());
    scratch.prefix_hashes.resize(text.size() + 1);
    for (size_t at = 0; at < text.size(); ++at)
        scratch.prefix_hashes[at + 1] = extended(scratch.prefix_hashes[at], text[at]);
    const size_t before = out.size();
    for (const size_t size : start_sizes_) {
        for (size_t at = 0; at + size <= text.size(); ++at) {
            const uint32_t start = starts_.find(start_of(text.data() + at, size));
            if (start != SymbolIds::kAbsent) check(text, at, start, scratch, out);
        }
    }
    for (size_t k = before; k < out.size(); ++k) scratch.is_found[out[k]] = false;
}

void CopyFinder::check(std::string_view text, size_t at, uint32_t start, Scratch& scratch,
                       std::vector<uint32_t>& out) const {
    for (size_t k = sizes_of_start_[start]; k < sizes_of_start_[start + 1]; ++k) {
        const size_t size = sizes_[k].size, end = at + size;
        if (end > text.size()) break;
        if (size < kShortestAnywhere && (is_inside_word(text, at) || is_inside_word(text, end)))
            continue;
        const uint64_t hash =
            scratch.prefix_hashes[end] - scratch.prefix_hashes[at] * sizes_[k].power;
        const Entry *entry = entries_.data() + sizes_[k].begin,
                    *last = entries_.data() + sizes_[k + 1].begin;
        entry = std::partition_point(entry, last, [&](const Entry& e) { return e.hash < hash; });
        for (; entry != last && entry->hash == hash; ++entry) {
            if (scratch.is_found[entry->string] || text.substr(at, size) != strings_[entry->string])
                continue;
            scratch.is_found[entry->string] = true;
            out.push_back(entry->string);
        }
    }
}

}  // namespace fastsim::coverage
