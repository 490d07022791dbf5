# The matrix product of text vectors.

cdef extern from "simd/cosine_scan.hpp" namespace "fastsim::simd" nogil:
    cdef cppclass VectorRows:
        const int8_t* values
        const float* scales
        size_t count
        size_t dim


cdef extern from "api/near_pairs.hpp" namespace "fastsim" nogil:
    cdef cppclass NearPair:
        pass
    vector[NearPair] c_near_pairs "fastsim::near_pairs"(
        VectorRows, VectorRows, const float*, const int64_t*, RunOptions) except +translate


NEAR_PAIR = np.dtype([("query", "u4"), ("row", "u4"), ("cosine", "f4")])


cdef VectorRows vector_rows(const int8_t[:, ::1] values, const float[::1] scales) except *:
    """The caller keeps both arrays alive."""
    cdef VectorRows rows
    rows.count, rows.dim = values.shape[0], values.shape[1]
    assert values.shape[0] == scales.shape[0] and rows.dim % 64 == 0 and 0 < rows.dim <= 512
    rows.values, rows.scales = &values[0, 0], &scales[0]
    return rows


def near_pairs(queries, query_scales, rows, row_scales, const float[::1] least,
               const int64_t[::1] ends, size_t workers):
    cdef VectorRows left = vector_rows(queries, query_scales), right = vector_rows(rows, row_scales)
    cdef vector[NearPair] pairs
    assert left.dim == right.dim and len(least) == len(ends) == len(query_scales)
    with nogil:
        pairs = c_near_pairs(left, right, &least[0], &ends[0], run_options(workers))
    return records(pairs.data(), pairs.size(), NEAR_PAIR)
