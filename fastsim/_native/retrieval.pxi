# The index that retrieve ranks with.

cdef extern from "api/relevance_index.hpp" namespace "fastsim" nogil:
    cdef cppclass RelevantText:
        pass
    cdef cppclass CRelevanceIndex "fastsim::RelevanceIndex":
        CRelevanceIndex(const CTermReader&, Texts, RunOptions) except +translate
        void find(Texts, size_t, cbool, RunOptions, RelevantText*) except +translate


RELEVANT_TEXT = np.dtype([("text", "i8"), ("begin", "i8"), ("end", "i8"), ("relevance", "f8")])


cdef class RelevanceIndex:
    cdef unique_ptr[CRelevanceIndex] index
    cdef TermReader reader
    cdef TextBatch texts

    def __cinit__(self, TermReader reader not None, TextBatch texts not None, size_t workers,
                  cbool lenient):
        self.reader, self.texts = reader, texts
        with nogil:
            self.index.reset(new CRelevanceIndex(reader.reader.get()[0], texts.texts(),
                                                 run_options(workers, lenient)))

    def find(self, TextBatch queries not None, size_t k, cbool excerpts, size_t workers,
             cbool lenient):
        assert k > 0
        found = np.empty((len(queries), k), RELEVANT_TEXT)
        cdef RelevantText* out = <RelevantText*>address(found)
        with nogil:
            self.index.get().find(queries.texts(), k, excerpts, run_options(workers, lenient), out)
        return found

    def passage(self, size_t text, size_t begin, size_t end):
        if not (text < self.texts.views.size() and begin <= end <= self.texts.views[text].size()):
            raise IndexError("no such passage")
        return self.texts.views[text].data()[begin:end].decode()
