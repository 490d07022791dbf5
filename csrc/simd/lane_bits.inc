// Bit k is set if lane k is. Precondition: each lane is 0 or -1.
FASTSIM_TARGET FASTSIM_INLINE uint32_t lane_bits(Ints lanes) {
#if FASTSIM_LANES == 16
    return _mm512_test_epi32_mask(__m512i(lanes), __m512i(lanes));
#elif FASTSIM_LANES == 8
    return _mm256_movemask_ps(__m256(lanes));
#else
    lanes &= Ints{1, 2, 4, 8};
    return lanes[0] | lanes[1] | lanes[2] | lanes[3];
#endif
}
