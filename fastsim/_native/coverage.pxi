# Coverage word by word, and the index of parts that find_contained scans texts with.

cdef extern from "api/coverage_trace.hpp" namespace "fastsim" nogil:
    cdef cppclass CoveredWord:
        pass
    cdef cppclass CoveredClaim:
        pass
    void c_trace_coverage "fastsim::trace_coverage"(
        CPlan&, Texts, Texts, vector[CoveredClaim]&, vector[CoveredWord]&) except +translate


COVERED_WORD = np.dtype([
    ("claim", "u4"), ("place", "u4", 2), ("partner", "u4", 2), ("weight", "f4"),
    ("likeness", "f4"), ("match", "u4"),
])
COVERED_CLAIM = np.dtype([
    ("pair", "u4"), ("weight", "f4"), ("said", "f4"), ("covered", "f4"), ("clash_kind", "S12"),
    ("clash_in_part", "u4", 2), ("clash_in_whole", "u4", 2),
])


cdef copy_records(const void* data, size_t count, dtype):
    cdef size_t size = count * dtype.itemsize
    return np.frombuffer((<const char*>data)[:size], dtype) if count else np.empty(0, dtype)


def trace_coverage(Plan plan not None, TextBatch parts not None, TextBatch wholes not None):
    """The claims of all the parts, and their words. `plan` must hold the "coverage" group."""
    cdef vector[CoveredClaim] claims
    cdef vector[CoveredWord] words
    assert len(parts) == len(wholes)
    with nogil:
        c_trace_coverage(plan.plan.get()[0], parts.texts(), wholes.texts(), claims, words)
    return (copy_records(claims.data(), claims.size(), COVERED_CLAIM),
            copy_records(words.data(), words.size(), COVERED_WORD))


cdef extern from "api/part_index.hpp" namespace "fastsim" nogil:
    cdef cppclass PartInText:
        pass
    cdef cppclass CPartIndex "fastsim::PartIndex":
        CPartIndex(const CPlan&, Texts, RunOptions) except +translate
        vector[PartInText] find(Texts, size_t, RunOptions) except +translate


PART_IN_TEXT = np.dtype([("part", "u4"), ("text", "u4"), ("is_copy", "u4")])


cdef class PartIndex:
    cdef unique_ptr[CPartIndex] index

    def __cinit__(self, Plan plan not None, TextBatch parts not None, size_t workers,
                  cbool lenient):
        with nogil:
            self.index.reset(new CPartIndex(plan.plan.get()[0], parts.texts(),
                                            run_options(workers, lenient)))

    def find(self, TextBatch texts not None, size_t most, size_t workers, cbool lenient):
        """None if there are more than `most`."""
        cdef vector[PartInText] found
        with nogil:
            found = self.index.get().find(texts.texts(), most, run_options(workers, lenient))
        if found.size() > most:
            return None
        return copy_records(found.data(), found.size(), PART_IN_TEXT)
