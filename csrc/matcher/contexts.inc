// Each word's own row, plus what the words on either side give it. In the second half of the
// lanes, a word also reaches those further off, by 3/4 as much with each step.

FASTSIM_TARGET inline void sum_contexts(Side& side, const Record& edge) {
    constexpr size_t kHalf = kContextSize / 2;
    constexpr int16_t kStep = 16;  // the far lanes keep four more bits
    const Record* const* records = side.reading->records.data();
    const size_t size = side.size();
    int16_t* reaches = side.reaches.data();
    uint8_t* contexts = side.contexts.data();
    for (size_t near = 0, far = kHalf; near < kHalf; near += kHalfLanes, far += kHalfLanes) {
        SignedHalves reach = widened(edge.to_right + far) * kStep;
        for (size_t i = 0; i < size; ++i) {
            store(reaches + i * kHalf + near, reach);
            reach += widened(records[i]->to_right + far) * kStep - (reach >> 2);
        }
        reach = widened(edge.to_left + far) * kStep;
        const Record* after = &edge;
        for (size_t i = size; i--;) {
            const Record &record = *records[i], &before = i ? *records[i - 1] : edge;
            const SignedHalves from_near = widened(before.to_right + near) +
                                           widened(record.own + near) +
                                           widened(after->to_left + near);
            const SignedHalves reached = load<SignedHalves>(reaches + i * kHalf + near) + reach;
            const Bytes both =
                activations(from_near, widened(record.own + far) + ((reached + kStep / 2) >> 4));
            uint8_t* out = contexts + i * kContextSize;
            if constexpr (sizeof both == kContextSize) {
                store(out, both);
            } else {
                std::memcpy(out + near, &both, kHalfLanes);
                std::memcpy(out + far, reinterpret_cast<const char*>(&both) + kHalfLanes,
                            kHalfLanes);
            }
            reach += widened(record.to_left + far) * kStep - (reach >> 2);
            after = &record;
        }
    }
}
