# The reader of terms, and the index of test items that find_leaks scans texts with.

cdef extern from "terms/reader.hpp" namespace "fastsim::terms" nogil:
    cdef cppclass CTermReader "fastsim::terms::Reader":
        CTermReader(const Arrays&) except +translate


cdef class TermReader:
    cdef unique_ptr[CTermReader] reader
    cdef object owner

    def __cinit__(self, matcher):
        cdef Arrays arrays
        self.owner = matcher
        fill_arrays(matcher, arrays)
        self.reader.reset(new CTermReader(arrays))


cdef extern from "api/leak_index.hpp" namespace "fastsim" nogil:
    cdef cppclass LeakCandidate:
        pass
    cdef cppclass LeakCandidates:
        vector[LeakCandidate] pairs
        vector[float] measures
        cbool is_complete
    vector[string] leak_measure_names()
    cdef cppclass CLeakIndex "fastsim::LeakIndex":
        CLeakIndex(const CTermReader&, Texts, RunOptions) except +translate
        LeakCandidates find(Texts, size_t, RunOptions) except +translate


LEAK_CANDIDATE = np.dtype([("item", "u4"), ("text", "u4"), ("form", "u4")])
LEAK_MEASURES = tuple([name.decode() for name in list(leak_measure_names())])


cdef class LeakIndex:
    cdef unique_ptr[CLeakIndex] index
    cdef TermReader reader

    def __cinit__(self, TermReader reader not None, TextBatch items not None, size_t workers,
                  cbool lenient):
        self.reader = reader
        with nogil:
            self.index.reset(new CLeakIndex(reader.reader.get()[0], items.texts(),
                                            run_options(workers, lenient)))

    def find(self, TextBatch texts not None, size_t most, size_t workers, cbool lenient):
        """The pairs and their measures, or None if there are more than `most`."""
        cdef LeakCandidates found
        with nogil:
            found = self.index.get().find(texts.texts(), most, run_options(workers, lenient))
        if not found.is_complete:
            return None
        measures = records(found.measures.data(), found.measures.size(), np.dtype(np.float32))
        return (records(found.pairs.data(), found.pairs.size(), LEAK_CANDIDATE),
                measures.reshape(-1, len(LEAK_MEASURES)))
