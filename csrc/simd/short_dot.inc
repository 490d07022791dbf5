// The arithmetic of short_dot(). The instruction multiplies unsigned by signed bytes, so a.b is
// worked out as (a + 64).b - 64.b. The sums may wrap on the way, since the result fits in int16.

FASTSIM_TARGET inline int32_t wrapping_dot(const int8_t* a, const int8_t* b, size_t dim) {
    using Bytes = uint8_t FASTSIM_VECTOR(sizeof(Halves));
    Halves sum{}, excess{};
    for (size_t k = 0; k < dim; k += sizeof(Halves)) {
        const Halves right = load<Halves>(b + k);
        sum = add_byte_products(sum, Halves((load<Bytes>(a + k) + 64) & 127), right);
        excess = add_byte_products(excess, Halves{} + 0x4040, right);
    }
    sum -= excess;
    uint16_t total = 0;
    for (size_t lane = 0; lane < 2 * kLanes; ++lane) total += sum[lane];
    return static_cast<int16_t>(total);
}
