// Compares every term of one list with every term of another, with a model in each 16-bit lane.

// Writes kLineModels sums of products. `line` is the first of those models' lines in a row.
FASTSIM_TARGET void sum_products(Span<Row> first, Span<Row> second, size_t line, int32_t* out) {
    for (size_t model = 0; model < kLineModels; model += 2 * kLanes) {
        Ints even = {}, odd = {};
        for (const Row row : first) {
            Halves own[kSlots], met[kSlots] = {};
            for (size_t k = 0; k < kSlots; ++k) own[k] = load<Halves>(row[line + k].slots + model);
            for (const Row other : second) {
                for (size_t j = 0; j < kSlots; ++j) {
                    const Halves slots = load<Halves>(other[line + j].slots + model);
                    for (size_t k = 0; k < kSlots; ++k) {
                        const auto is_same = (own[k] | kWeightMask) == (slots | kWeightMask);
                        met[k] += Halves(is_same) & (slots & kWeightMask);
                    }
                }
            }
            for (size_t k = 0; k < kSlots; ++k) {
                even = add_pair_products(even, Ints(met[k]), Ints(own[k]) & kWeightMask);
                odd = add_pair_products(odd, Ints(met[k]), Ints(own[k]) & kWeightMask << 16);
            }
        }
        for (size_t lane = 0; lane < kLanes; ++lane) {
            out[model + 2 * lane] = even[lane];
            out[model + 2 * lane + 1] = odd[lane];
        }
    }
}
