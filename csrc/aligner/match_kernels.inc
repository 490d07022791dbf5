// Finds each word's partner. A vector's lanes are words of one text; loops run over the other.

// Sentences are short, so loop exits (branch misses) dominate. The cheap loops take several vectors
// at once, which covers most sentences in one pass.
constexpr size_t kVectorsAtOnce = simd::kMostLanes / kLanes;

// For each word of `own`, its similarities to the other text's words, summed with `weight(y)`.
template <class Weight>
FASTSIM_TARGET FASTSIM_INLINE void weighted_similarity(const Matches& own, size_t others,
                                                       Weight weight, float* out) {
    for (size_t x = 0; x < own.size(); x += simd::kMostLanes) {
        Floats sums[kVectorsAtOnce] = {};
        for (size_t y = 0; y < others; ++y) {
            const float factor = weight(y);
            for (size_t v = 0; v < kVectorsAtOnce; ++v)
                sums[v] += load(own.similarity + y * own.stride + x + v * kLanes) * factor;
        }
        for (size_t v = 0; v < kVectorsAtOnce; ++v) store(out + x + v * kLanes, sums[v]);
    }
}

// An unknown word may be a typo, so close spelling counts as similarity.
FASTSIM_TARGET inline void raise_by_spelling(const Matches& own, const Matches& other) {
    for (size_t x = 0; x < own.size(); ++x) {
        const uint64_t signature = own.reading->words[x].signature;
        if (!(own.reading->units[x].flags & Unit::kMayBeTypo) || !signature) continue;
        const int own_bits = popcount(signature);
        for (size_t y = 0; y < other.size(); ++y) {
            const uint64_t theirs = other.reading->words[y].signature;
            const int shared = popcount(signature & theirs);
            const int total = own_bits + popcount(theirs);
            if (4 * shared <= total) continue;
            float& similarity = own.similarity[y * own.stride + x];
            similarity = std::max(similarity, 1.8f * shared / total);
            other.similarity[x * other.stride + y] = similarity;
        }
    }
}

// Values are as alike as their meanings, whatever their vectors say.
FASTSIM_TARGET inline void compare_values(const Matches& own, const Matches& other) {
    const Reading &a = *own.reading, &b = *other.reading;
    for (size_t x = 0; x < a.size; ++x) {
        if (a.units[x].value == kAbsent) continue;
        for (size_t y = 0; y < b.size; ++y) {
            if (b.units[y].value == kAbsent) continue;
            float& similarity = own.similarity[y * own.stride + x];
            similarity = similarity_of_values(relate_values(a, x, b, y), similarity);
            other.similarity[x * other.stride + y] = similarity;
        }
    }
}

// Matching neighbours break near-ties, which sends each "the" to the right "the". With kByPlace,
// so does a like place in the text, which tells the repeats of a phrase apart.
template <bool kByPlace>
FASTSIM_TARGET inline void choose_partners(const Matches& own, size_t others) {
    constexpr float kNeighbourPull = 0.125f, kPlacePull = 0.06f;
    const float step = kPlacePull / static_cast<int>(others);
    const float own_step = kPlacePull / static_cast<int>(own.size());
    for (size_t x = 0; x < own.size(); x += kLanes) {
        Floats top = Floats{} - 1e9f, partner{}, best{}, best_before{}, best_after{}, place{};
        Floats apart = (lane_numbers() + (static_cast<int>(x) + 0.5f)) * own_step - step / 2;
        const float* at = own.similarity + x;
        for (size_t y = 0; y < others; ++y, at += own.stride, place += 1) {
            const Floats here = load(at), before = load(at - own.stride - 1),
                         after = load(at + own.stride + 1);
            Floats preference = here + kNeighbourPull * (before + after);
            if constexpr (kByPlace) {
                preference -= larger(apart, -apart);
                apart -= step;
            }
            const auto better = preference > top;
            top = larger(preference, top);
            partner = better ? place : partner;
            best = better ? here : best;
            best_before = better ? before : best_before;
            best_after = better ? after : best_after;
        }
        store(own.partner + x, partner);
        store(own.best + x, best);
        store(own.before + x, best_before);
        store(own.after + x, best_after);
    }
}

// For each word, the matched share of the text whose links cross its own. With kMutual, only links
// that both words chose count, and those that start on the word's left are summed apart too.
template <bool kMutual>
FASTSIM_TARGET inline void weigh_crossings(const Matches& own, const Matches& other) {
    for (size_t k = 0; k < own.size(); ++k) {
        const bool counts = !kMutual || other.partner_of(own.partner_of(k)) == k;
        own.linked[k] = own.reading->words[k].share * std::max(own.best[k], 0.0f) * counts;
    }
    for (size_t x = 0; x < own.size(); x += simd::kMostLanes) {
        Floats sums[kVectorsAtOnce] = {}, from_left[kVectorsAtOnce] = {}, distances[kVectorsAtOnce];
        for (size_t v = 0; v < kVectorsAtOnce; ++v)
            distances[v] = lane_numbers() + static_cast<int>(x + v * kLanes) * 1.0f;
        for (size_t k = 0; k < own.size(); ++k) {
            const Floats linked = own.linked[k] - Floats{};
            for (size_t v = 0; v < kVectorsAtOnce; ++v) {
                const Floats ahead = load(own.partner + x + v * kLanes) - own.partner[k];
                const Floats crossing = distances[v] * ahead < 0 ? linked : Floats{};
                sums[v] += crossing;
                if constexpr (kMutual) from_left[v] += ahead < 0 ? crossing : Floats{};
                distances[v] -= 1;
            }
        }
        for (size_t v = 0; v < kVectorsAtOnce; ++v) {
            store(own.crossed + x + v * kLanes, sums[v]);
            store(own.crossed_from_left + x + v * kLanes, from_left[v]);
        }
    }
}

// How like each word is to what the other text has left unmatched.
FASTSIM_TARGET inline void compare_with_leftovers(const Matches& own, const Matches& other) {
    float total = 0.1f;
    for (size_t y = 0; y < other.size(); ++y) {
        total += other.unmatched[y] =
            other.reading->words[y].weight * std::max(1 - other.best[y], 0.0f);
    }
    const float scale = 1 / total;
    weighted_similarity(
        own, other.size(), [&](size_t y) { return other.unmatched[y] * scale; }, own.leftover);
}

FASTSIM_TARGET inline void finish_similarities(const Matches* sides) {
    for (int s : {0, 1}) {
        const Word* theirs = sides[!s].reading->words.data();
        weighted_similarity(
            sides[s], sides[!s].size(), [&](size_t y) { return theirs[y].topic_share; },
            sides[s].to_other_text);
    }
    for (int s : {0, 1}) {
        if (sides[s].reading->has_typo) raise_by_spelling(sides[s], sides[!s]);
    }
    if (sides[0].reading->found->has_values() && sides[1].reading->found->has_values())
        compare_values(sides[0], sides[1]);
}

template <bool kWithRelations>
FASTSIM_TARGET inline void match_words(const Matches* sides) {
    for (int s : {0, 1}) choose_partners<kWithRelations>(sides[s], sides[!s].size());
    for (int s : {0, 1}) {
        weigh_crossings<kWithRelations>(sides[s], sides[!s]);
        compare_with_leftovers(sides[s], sides[!s]);
    }
}
