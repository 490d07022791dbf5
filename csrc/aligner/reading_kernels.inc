// The arithmetic of reading.cpp.

// Sums in sixteen chains whatever the width, so that every path rounds alike.
FASTSIM_TARGET inline float length_of(const float* vector, size_t dimensions) {
    Floats chains[16 / kLanes] = {};
    for (size_t d = 0; d < dimensions; d += 16) {
        for (size_t v = 0; v < 16 / kLanes; ++v)
            chains[v] += load(vector + d + v * kLanes) * load(vector + d + v * kLanes);
    }
    float sums[16];
    std::memcpy(sums, chains, sizeof sums);
    for (size_t k = 0; k < 4; ++k) sums[k] = (sums[k] + sums[k + 4]) + (sums[k + 8] + sums[k + 12]);
    return std::sqrt((sums[0] + sums[2]) + (sums[1] + sums[3])) + 1e-6f;
}

FASTSIM_TARGET inline void sum_vectors(const Reading& reading, size_t dimensions, float* out) {
    constexpr size_t kBlock = 64;  // words, which stay in cache from one pass to the next
    std::fill_n(out, dimensions, 0.0f);
    for (size_t first = 0; first < reading.size; first += kBlock) {
        const size_t last = std::min(first + kBlock, reading.size);
        for (size_t d = 0; d < dimensions; d += 4 * kLanes) {
            Floats sums[4];
            for (size_t v = 0; v < 4; ++v) sums[v] = load(out + d + v * kLanes);
            for (size_t i = first; i < last; ++i) {
                const float weight = reading.words[i].topic_share;
                for (size_t v = 0; v < 4; ++v)
                    sums[v] += load_int8(reading.vectors[i] + d + v * kLanes) * weight;
            }
            for (size_t v = 0; v < 4; ++v) store(out + d + v * kLanes, sums[v]);
        }
    }
}

// Sums kSpan dimensions from `first` in int16, and adds their squares to `squares`. The sums go to
// `out`: for each register of bytes, one of its even dimensions and one of its odd ones.
template <size_t kSpan>
FASTSIM_TARGET FASTSIM_INLINE Ints add_squared_sums(Ints squares, const Reading& reading,
                                                    size_t first, float scale, int16_t* out) {
    constexpr size_t kBytes = sizeof(Halves), kVectors = kSpan / kBytes;
    Halves sums[2 * kVectors];
    // Each product is rounded down.
    for (Halves& sum : sums) sum = Halves{} + static_cast<uint16_t>(reading.size / 2);
    for (size_t i = 0; i < reading.size; ++i) {
        const auto steps = static_cast<int32_t>(reading.words[i].topic_share * scale + 0.5f);
        const Halves weight = Halves{} + static_cast<uint16_t>(steps);
#pragma GCC unroll 12
        for (size_t v = 0; v < kVectors; ++v) {
            const Halves bytes = load<Halves>(reading.vectors[i] + first + v * kBytes);
            sums[2 * v] += high_products(bytes << 8, weight);
            sums[2 * v + 1] += high_products(bytes & 0xFF00, weight);
        }
    }
    for (size_t v = 0; v < 2 * kVectors; ++v) store(out + first + v * 2 * kLanes, sums[v]);
    for (Halves sum : sums) squares = add_pair_products(squares, Ints(sum), Ints(sum));
    return squares;
}

FASTSIM_TARGET FASTSIM_INLINE uint32_t total_of(Ints lanes) {
    uint32_t total = 0;
    for (size_t lane = 0; lane < kLanes; ++lane) total += static_cast<uint32_t>(lanes[lane]);
    return total;
}

// simd::round_vector() for the sums that add_squared_sums() leaves.
FASTSIM_TARGET inline float round_sums(const int16_t* sums, float length, size_t dimensions,
                                       int8_t* out) {
    const float doubled =
        std::min(simd::length_before_rounding(dimensions) * 131072 / length, 32767.0f);
    const Halves factor = Halves{} + static_cast<uint16_t>(doubled);
    const SignedHalves limit = SignedHalves{} + static_cast<int16_t>(simd::kShortValue);
    Ints squares{};
    for (size_t d = 0; d < dimensions; d += sizeof(Halves)) {
        SignedHalves values[2];
        for (size_t odd = 0; odd < 2; ++odd) {
            const Halves twice = high_products(load<Halves>(sums + d + odd * 2 * kLanes), factor);
            const SignedHalves rounded = larger(SignedHalves(twice + 1) >> 1, -limit);
            values[odd] = rounded < limit ? rounded : limit;
            squares = add_pair_products(squares, Ints(values[odd]), Ints(values[odd]));
        }
        store(out + d, (Halves(values[0]) & 0xFF) | Halves(values[1]) << 8);
    }
    return simd::finish_vector(out, static_cast<int32_t>(total_of(squares)));
}

// Sets the text's vector, and returns the length of what sum_vectors() gives. A text that is short
// enough for the rounding not to matter is summed in int16.
FASTSIM_TARGET inline float sum_text_vector(Reading& reading, size_t dimensions, float mass) {
    constexpr size_t kShortText = 128, kWideSpan = kLanes > 4 ? 192 : 64;
    if (reading.size > kShortText) {
        float sum[kMostDimensions];
        sum_vectors(reading, dimensions, sum);
        const float length = length_of(sum, dimensions);
        reading.summed_scale = simd::round_vector(sum, length, dimensions, reading.summed.data());
        return length;
    }
    const float scale = 32000 / mass;
    alignas(64) int16_t sums[kMostDimensions];
    Ints squares{};
    size_t d = 0;
    for (; d + kWideSpan <= dimensions; d += kWideSpan)
        squares = add_squared_sums<kWideSpan>(squares, reading, d, scale, sums);
    for (; d < dimensions; d += 64)
        squares = add_squared_sums<64>(squares, reading, d, scale, sums);
    const float length = std::sqrt(static_cast<float>(total_of(squares)) + 1);
    reading.summed_scale = round_sums(sums, length, dimensions, reading.summed.data());
    return length * 256 / scale;
}

// The noise has the bits of the seed's hash as its signs.
FASTSIM_TARGET inline void blend_vector(const Weights& weights, const Blend& blend,
                                        Span<Part> parts, int8_t* out) {
    const size_t dimensions = weights.dimensions;
    const float noise =
        blend.noise * weights.vector_length / std::sqrt(static_cast<float>(dimensions));
    using Bits = uint32_t FASTSIM_VECTOR(4 * kLanes);
    Bits lane_bit;
    for (size_t lane = 0; lane < kLanes; ++lane) lane_bit[lane] = 1 << lane;
    constexpr size_t kVectors = 64 / kLanes;
    float sum[kMostDimensions];
    for (size_t block = 0; block < dimensions; block += 64) {
        Floats totals[kVectors] = {};
        for (const Part& part : parts) {
            for (size_t v = 0; v < kVectors; ++v)
                totals[v] += load_int8(part.vector + block + v * kLanes) * part.share;
        }
        const uint64_t signs = hash_mix(blend.seed, block);
#pragma GCC unroll 16
        for (size_t v = 0; v < kVectors; ++v) {
            const Bits half = Bits{} + static_cast<uint32_t>(signs >> v * kLanes / 32 * 32);
            const Floats own =
                (half & lane_bit << v * kLanes % 32) == 0 ? Floats{} - noise : Floats{} + noise;
            store(sum + block + v * kLanes, totals[v] + own);
        }
    }
    const float scale = weights.vector_length / length_of(sum, dimensions);
    for (size_t d = 0; d < dimensions; ++d) {
        // The offset makes the conversion, which rounds towards zero, round to nearest.
        const int32_t rounded = static_cast<int32_t>(sum[d] * scale + 8192.5f) - 8192;
        out[d] = static_cast<int8_t>(std::clamp(rounded, -simd::kShortValue, simd::kShortValue));
    }
}

#include "aligner/languages/offset_kernels.inc"

using HalfState = baseline::Halves;

// Eight bytes, each in the upper half of an int16.
FASTSIM_TARGET FASTSIM_INLINE HalfState raised(const int8_t* at) {
#if defined(FASTSIM_X86)
    return HalfState(
        _mm_unpacklo_epi8(__m128i{}, _mm_loadl_epi64(reinterpret_cast<const __m128i*>(at))));
#else
    using Bytes = uint8_t FASTSIM_VECTOR(8);
    return FASTSIM_CONVERT(load<Bytes>(at), HalfState) << 8;
#endif
}

template <class Value>
FASTSIM_TARGET FASTSIM_INLINE baseline::Floats four_floats(const void* at) {
#if FASTSIM_LANES > 4
    const __m128i values = _mm_loadl_epi64(static_cast<const __m128i*>(at));
    return _mm_cvtepi32_ps(std::is_signed_v<Value> ? _mm_cvtepi16_epi32(values)
                                                   : _mm_cvtepu16_epi32(values));
#else
    typedef Value Values FASTSIM_VECTOR(8);
    return FASTSIM_CONVERT(load<Values>(at), Floats);
#endif
}

// Gives each word its context state: a gated running mean of the words on its left, in the first
// half of the lanes, and of those on its right in the second.
FASTSIM_TARGET inline void run_state(const Weights& weights, Reading& reading) {
    constexpr size_t kHalf = kState / 2;
    using Signed = baseline::SignedHalves;
    using Bytes = uint8_t FASTSIM_VECTOR(kHalf);
    HalfState states[2];
    std::memcpy(states, weights.start, sizeof states);
    Word* words = reading.words.data();
    const int8_t* const* records = reading.vectors.data();
    for (size_t step = 0, size = reading.size, offset = weights.dimensions; step < size; ++step) {
        for (size_t way = 0; way < 2; ++way) {
            const size_t i = way ? size - 1 - step : step;
            const int8_t* half = records[i] + offset + way * kHalf;
            HalfState& state = states[way];
            store(words[i].context + kTraits + way * kHalf,
                  FASTSIM_CONVERT((state + 0x4000) >> 8 & 127, Bytes));
            std::memcpy(words[i].weight_lanes[way], &state, sizeof words[i].weight_lanes[way]);
            const HalfState value = HalfState(Signed(raised(half + offsetof(Profile, value))) >> 1);
            const HalfState gate = raised(half + offsetof(Profile, gate)) >> 1;
            state += baseline::high_products(value - state, gate | gate >> 8) << 1;
        }
    }
}

// Gives each word its traits, lemma and markers, and its two weights before they are scaled.
FASTSIM_TARGET inline void read_profiles(const Weights& weights, Reading& reading) {
    using Four = baseline::Floats;
    Word* const words = reading.words.data();
    const Unit* const units = reading.units;
    const int8_t* const* const records = reading.vectors.data();
    Marker governor = Marker::edge;
    Marker* marker_before = &words->next_marker;
    for (size_t i = 0, size = reading.size, offset = weights.dimensions; i < size; ++i) {
        Word& word = words[i];
        const int8_t* profile = records[i] + offset;
        const uint32_t flags = units[i].flags, next_flags = units[std::min(i + 1, size - 1)].flags;
        const Kind kind = units[i].kind;
        using Traits = uint8_t FASTSIM_VECTOR(kTraits);
        store(word.context, (load<Traits>(profile) ^ 0x80) >> 1);
        word.signature = load<uint64_t>(profile + offsetof(Profile, signature));

        const auto lemma_and_marker = load<uint32_t>(profile + offsetof(Profile, lemma_and_marker));
        word.lemma = lemma_and_marker & kLemmaMask;
        // Selects rather than branches, which would be mispredicted.
        Marker marker = static_cast<Marker>(lemma_and_marker >> 24 & (kMarkers - 1));
        marker = flags & Unit::kName ? Marker::name : marker;
        *marker_before = word.marker = marker = flags & Unit::kNumber ? Marker::value : marker;
        marker_before = &word.next_marker;
        word.governor = governor;
        const bool passes_on = (marker == Marker::determiner) | (kind == Kind::markup) |
                               ((flags & next_flags & Unit::kName) != 0);
        governor = passes_on ? governor : marker;

        // The first two lanes hold the two weights.
        constexpr float kReach = 0.9f / kStateSteps;
        const Four reach = 1 + kReach * four_floats<int16_t>(word.weight_lanes);
        const Four steps = four_floats<uint16_t>(profile + offsetof(Profile, topic_weight)) + 1;
        const float* boosts = weights.boosts[static_cast<size_t>(kind)][flags >> 1 & 1];
        const Four both =
            steps * load<Four>(boosts) * reach * Four{reach[2], reach[3], reach[2], reach[3]};
        word.topic_share = both[0], word.weight = both[1];
    }
    *marker_before = Marker::edge;
}

FASTSIM_TARGET inline void read_words(const Weights& weights, Reading& reading) {
    run_state(weights, reading);
    read_profiles(weights, reading);
    Word* const words = reading.words.data();
    const Unit* const units = reading.units;
    const size_t size = reading.size;
    int8_t* blended = reading.blended.data();
    float mass = 0, topic_mass = 0;
    uint32_t all_flags = 0;
    for (size_t i = 0; i < size; ++i) {
        const Unit& unit = units[i];
        Word& word = words[i];
        topic_mass += word.topic_share, mass += word.weight;
        if (unit.blend == kAbsent && !(unit.flags & Unit::kMayBeTypo)) continue;
        all_flags |= unit.flags;
        word.signature =
            unit.flags & Unit::kNumber ? 0 : spelling_signature(unit.spelling(reading.lower));
        if (unit.blend == kAbsent) continue;
        const Blend& blend = reading.found->blend(unit);
        const Span<Part> parts = reading.found->parts(blend);
        if (blend.lemma != kAbsent) word.lemma = blend.lemma;
        if (blend.offset.signs) {
            offset_vector(parts[0].vector, blend.offset, weights.vector_length, blended);
            reading.vectors[i] = blended;
            blended += weights.dimensions;
            const float change = blend.offset.weight * (1.0f / Offset::kWholeWeight);
            topic_mass += word.topic_share * (change - 1), mass += word.weight * (change - 1);
            word.topic_share *= change, word.weight *= change;
        } else if (parts.size() == 1 && blend.noise == 0) {
            reading.vectors[i] = parts[0].vector;
        } else {
            blend_vector(weights, blend, parts, blended);
            reading.vectors[i] = blended;
            blended += weights.dimensions;
        }
    }
    reading.has_typo = all_flags & Unit::kMayBeTypo;
    const float to_unit_length =
        weights.vector_length / sum_text_vector(reading, weights.dimensions, topic_mass);
    const float to_share = 1 / mass;
    for (Word* word = words; word < words + size; ++word) {
        word->topic_share *= to_unit_length;
        word->share = word->weight * to_share;
        word->importance = static_cast<uint16_t>(word->weight / (word->weight + 1) * kValueSteps);
    }
    reading.mass = mass;
}
