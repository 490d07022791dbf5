# Whether either of two texts can stand in for the other.

cdef extern from "scoring/sameness.hpp" namespace "fastsim" nogil:
    cdef cppclass SameSpan "fastsim::SourceSpan":
        uint32_t begin, end

    cdef cppclass SameVerdict:
        float chance
        uint8_t reason
        SameSpan left, right
        cbool is_foreign

    enum class SameReason "fastsim::same::Reason"(uint8_t):
        none, meaning

    cdef cppclass SameModel "fastsim::Sameness::Model":
        const CEngine* engine
        float radius
        cbool has_synonyms
        cbool has_judges_vectors

    cdef cppclass CSameness "fastsim::Sameness":
        CSameness(CPlan&, SameModel, const Arrays&) except +translate
        void paired(Texts, Texts, float*, float, RunOptions) except +translate
        void indexed(Texts, const int64_t*, const int64_t*, size_t, float*, float,
                     RunOptions) except +translate
        void wording_keys(Texts, uint64_t*, RunOptions) except +translate
        SameVerdict explain(string_view, string_view) except +translate


cdef class Sameness:
    """As an Engine, with chances in place of scores."""

    cdef unique_ptr[CSameness] sameness
    cdef object owners

    def __cinit__(self, Plan matcher not None, Engine scorer not None, float radius, lexicon,
                  cbool has_judges_vectors):
        cdef Arrays arrays
        cdef SameModel model
        assert scorer.regressor.get() != NULL
        model.engine, model.radius = scorer.engine.get(), radius
        model.has_synonyms = "synonym_terms" in lexicon.arrays
        model.has_judges_vectors = has_judges_vectors
        self.owners = matcher, scorer, lexicon
        fill_arrays(lexicon, arrays)
        self.sameness.reset(new CSameness(matcher.plan.get()[0], model, arrays))

    def paired(self, TextBatch left not None, TextBatch right not None, size_t workers,
               cbool lenient, float cutoff):
        assert len(left) == len(right)
        chances = np.empty(len(left), np.float32)
        cdef float* out = <float*>address(chances)
        with nogil:
            self.sameness.get().paired(left.texts(), right.texts(), out, cutoff,
                                       run_options(workers, lenient))
        return chances

    def indexed(self, TextBatch texts not None, const int64_t[::1] first,
                const int64_t[::1] second, size_t workers, cbool lenient, float cutoff):
        chances = np.empty(first.shape[0], np.float32)
        cdef float* out = <float*>address(chances)
        with nogil:
            self.sameness.get().indexed(texts.texts(), &first[0], &second[0], first.shape[0], out,
                                        cutoff, run_options(workers, lenient))
        return chances

    def wording_keys(self, TextBatch texts not None, size_t workers):
        """Two for each text; see csrc/same/wording.hpp."""
        keys = np.empty((len(texts), 2), np.uint64)
        cdef uint64_t* out = <uint64_t*>address(keys)
        with nogil:
            self.sameness.get().wording_keys(texts.texts(), out, run_options(workers))
        return keys

    cdef SameVerdict verdict(self, str left, str right) except *:
        cdef list owners = []
        cdef string_view a = utf8_view(left, owners), b = utf8_view(right, owners)
        cdef SameVerdict found
        with nogil:
            found = self.sameness.get().explain(a, b)
        return found

    def explain(self, str left not None, str right not None):
        """The chance, the number of the reason, and the span of each text that shows it."""
        cdef SameVerdict found = self.verdict(left, right)
        return (found.chance, found.reason, (found.left.begin, found.left.end),
                (found.right.begin, found.right.end))

    def guards(self, str left not None, str right not None):
        """Whether a guard stops the pair, whether it has one wording, and whether it is foreign."""
        cdef SameVerdict found = self.verdict(left, right)
        cdef cbool is_one_wording = found.reason == <uint8_t>SameReason.none
        is_stopped = not is_one_wording and found.reason != <uint8_t>SameReason.meaning
        return is_stopped, is_one_wording, found.is_foreign
