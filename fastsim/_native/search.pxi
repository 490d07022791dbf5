# What search and de-duplication need beside scores.

from libc.string cimport memcpy


cdef extern from "search/nearest.hpp" namespace "fastsim::search" nogil:
    cdef struct SearchCells "fastsim::search::Cells":
        VectorRows rows
        const int64_t* ids
        const int64_t* begins
        const int64_t* ends
        size_t count
    cdef struct SearchQueries "fastsim::search::Queries":
        VectorRows vectors
        const float* least
        const int64_t* ends
        const int64_t* probes
        size_t probe_count
    void c_nearest_rows "fastsim::search::nearest_rows"(
        SearchQueries, SearchCells, size_t, RunOptions, float*, int64_t*) except +translate
    void c_pair_cosines "fastsim::search::pair_cosines"(
        VectorRows, const int64_t*, VectorRows, const int64_t*, size_t, float*)


cdef extern from "search/coarse.hpp" namespace "fastsim::search" nogil:
    cdef struct CoarseQuery "fastsim::simd::TextVector":
        const int8_t* values
        float scale
    const size_t kCoarseBlock
    void c_make_coarse "fastsim::search::make_coarse"(VectorRows, uint8_t*, float*)
    size_t c_coarse_nearest "fastsim::search::coarse_nearest"(
        CoarseQuery, VectorRows, const uint8_t*, const float*, float, size_t, float*,
        int64_t*) except +translate


cdef extern from "search/text_keys.hpp" namespace "fastsim::search" nogil:
    void c_first_equal "fastsim::search::first_equal"(Texts, int64_t*) except +translate
    void c_text_hashes "fastsim::search::text_hashes"(Texts, uint64_t*)
    void c_number_keys "fastsim::search::number_keys"(Texts, uint64_t*)


cdef extern from "search/shared_text.hpp" namespace "fastsim::search" nogil:
    cdef cppclass PhraseHashes:
        PhraseHashes(const uint64_t*, size_t)
    vector[uint64_t] c_common_phrases "fastsim::search::common_phrases"(
        Texts, RunOptions) except +translate
    void c_own_texts "fastsim::search::own_texts"(
        Texts, PhraseHashes, RunOptions, vector[string]&, uint64_t*, uint8_t*) except +translate
    void c_differing_texts "fastsim::search::differing_texts"(
        Texts, Texts, RunOptions, vector[string]&) except +translate


def nearest_rows(queries, query_scales, const float[::1] least, const int64_t[::1] ends,
                 const int64_t[:, ::1] probes, rows, row_scales, const int64_t[::1] ids,
                 const int64_t[::1] cell_begins, const int64_t[::1] cell_ends, size_t count,
                 size_t workers):
    """`ids` may be None. Precondition: the cells lie within the rows, and the probes name cells."""
    cdef SearchQueries asked
    cdef SearchCells cells
    asked.vectors, cells.rows = vector_rows(queries, query_scales), vector_rows(rows, row_scales)
    assert len(least) == len(ends) == len(probes) == len(queries) and count > 0
    assert asked.vectors.dim == cells.rows.dim and len(cell_begins) == len(cell_ends)
    asked.least, asked.ends = &least[0], &ends[0]
    asked.probes, asked.probe_count = &probes[0, 0], probes.shape[1]
    cells.ids = NULL
    if ids is not None:
        cells.ids = &ids[0]
    cells.begins, cells.ends, cells.count = &cell_begins[0], &cell_ends[0], cell_begins.shape[0]
    cosines = np.empty((len(queries), count), np.float32)
    found = np.empty((len(queries), count), np.int64)
    cdef float* cosines_out = <float*>address(cosines)
    cdef int64_t* found_out = <int64_t*>address(found)
    with nogil:
        c_nearest_rows(asked, cells, count, run_options(workers), cosines_out, found_out)
    return cosines, found


def pair_cosines(left_values, left_scales, const int64_t[::1] i, right_values, right_scales,
                 const int64_t[::1] j):
    cdef VectorRows left = vector_rows(left_values, left_scales)
    cdef VectorRows right = vector_rows(right_values, right_scales)
    cdef Py_ssize_t k
    assert left.dim == right.dim and i.shape[0] == j.shape[0]
    for k in range(i.shape[0]):
        if not (0 <= i[k] < <int64_t>left.count and -1 <= j[k] < <int64_t>right.count):
            raise IndexError(f"no pair of vectors at {i[k]} and {j[k]}")
    cosines = np.empty(i.shape[0], np.float32)
    cdef float* out = <float*>address(cosines)
    with nogil:
        c_pair_cosines(left, &i[0], right, &j[0], i.shape[0], out)
    return cosines


cdef size_t coarse_count(VectorRows rows) noexcept:
    return (rows.count + kCoarseBlock - 1) // kCoarseBlock * kCoarseBlock


def make_coarse(values, row_scales):
    """Codes and scales, padded to whole blocks; see csrc/search/coarse.hpp."""
    cdef VectorRows rows = vector_rows(values, row_scales)
    cdef size_t count = coarse_count(rows)
    codes, scales = np.zeros(count * rows.dim // 2, np.uint8), np.zeros(count, np.float32)
    cdef uint8_t* codes_out = <uint8_t*>address(codes)
    cdef float* scales_out = <float*>address(scales)
    with nogil:
        c_make_coarse(rows, codes_out, scales_out)
    return codes, scales


def coarse_nearest(const int8_t[::1] query_values, float query_scale, values, row_scales,
                   const uint8_t[::1] codes, const float[::1] scales, float least, size_t count):
    """Cosines and rows, with no padding. `codes` and `scales` are what `make_coarse` gave."""
    cdef VectorRows rows = vector_rows(values, row_scales)
    assert <size_t>len(query_values) == rows.dim and <size_t>len(scales) == coarse_count(rows)
    assert 2 * len(codes) == len(scales) * len(query_values) and count > 0
    cdef CoarseQuery query
    query.values, query.scale = &query_values[0], query_scale
    cosines, found = np.empty(count, np.float32), np.empty(count, np.int64)
    cdef float* cosines_out = <float*>address(cosines)
    cdef int64_t* found_out = <int64_t*>address(found)
    with nogil:
        count = c_coarse_nearest(query, rows, &codes[0], &scales[0], least, count, cosines_out,
                                 found_out)
    return cosines[:count], found[:count]


def first_equal(TextBatch batch not None):
    firsts = np.empty(len(batch), np.int64)
    c_first_equal(batch.texts(), <int64_t*>address(firsts))
    return firsts


def text_hashes(TextBatch batch not None):
    hashes = np.empty(len(batch), np.uint64)
    c_text_hashes(batch.texts(), <uint64_t*>address(hashes))
    return hashes


def number_keys(TextBatch batch not None):
    keys = np.empty(len(batch), np.uint64)
    c_number_keys(batch.texts(), <uint64_t*>address(keys))
    return keys


def text_sizes(TextBatch batch not None):
    """In bytes."""
    sizes = np.empty(len(batch), np.int64)
    cdef int64_t* out = <int64_t*>address(sizes)
    cdef size_t i
    for i in range(batch.views.size()):
        out[i] = batch.views[i].size()
    return sizes


def join_batches(batches):
    """One batch after another, with no bytes copied."""
    cdef TextBatch joined = TextBatch(), batch
    for item in batches:
        batch = <TextBatch?>item
        joined.owners.append(batch)
        joined.views.insert(joined.views.end(), batch.views.begin(), batch.views.end())
    return joined


def pack_texts(TextBatch batch not None):
    """The bytes of all texts, and the offsets of each text's."""
    offsets = np.concatenate([[0], np.cumsum(text_sizes(batch))])
    data = np.empty(offsets[len(batch)], np.uint8)
    cdef char* out = <char*>address(data)
    cdef string_view text
    for text in batch.views:
        if text.size():
            memcpy(out, text.data(), text.size())
            out += text.size()
    return data, offsets


def unpack_texts(const uint8_t[::1] data, const int64_t[::1] offsets):
    """Views of what `pack_texts` gave."""
    cdef TextBatch batch = TextBatch()
    cdef Py_ssize_t i
    batch.owners.append(data)
    for i in range(offsets.shape[0] - 1):
        if not 0 <= offsets[i] <= offsets[i + 1] <= data.shape[0]:
            raise IndexError(f"text {i} lies outside the bytes")
        batch.views.push_back(
            string_view(<const char*>&data[offsets[i]], offsets[i + 1] - offsets[i]))
    return batch


cdef TextBatch batch_of(vector[string]& texts):
    cdef TextBatch views = TextBatch()
    cdef size_t i
    for i in range(texts.size()):
        views.views.push_back(string_view(texts[i].data(), texts[i].size()))
    return unpack_texts(*pack_texts(views))


def common_phrases(TextBatch batch not None):
    cdef vector[uint64_t] phrases
    with nogil:
        phrases = c_common_phrases(batch.texts(), run_options(1))
    hashes = np.empty(phrases.size(), np.uint64)
    if phrases.size():
        memcpy(address(hashes), phrases.data(), hashes.nbytes)
    return hashes


def own_texts(TextBatch batch not None, const uint64_t[::1] phrases, size_t workers):
    cdef vector[string] own
    frames, is_framed = np.empty(len(batch), np.uint64), np.empty(len(batch), np.bool_)
    cdef uint64_t* frames_out = <uint64_t*>address(frames)
    cdef uint8_t* is_framed_out = <uint8_t*>address(is_framed)
    with nogil:
        c_own_texts(batch.texts(), PhraseHashes(&phrases[0], phrases.shape[0]),
                    run_options(workers), own, frames_out, is_framed_out)
    return batch_of(own), frames, is_framed


def differing_texts(TextBatch batch not None, TextBatch others not None, size_t workers):
    cdef vector[string] differing
    assert len(batch) == len(others)
    with nogil:
        c_differing_texts(batch.texts(), others.texts(), run_options(workers), differing)
    return batch_of(differing)
