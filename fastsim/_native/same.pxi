# Whether either of two texts can stand in for the other.

cdef extern from "same/sketch.hpp" namespace "fastsim::same" nogil:
    cdef cppclass SameSketch "fastsim::same::Sketch":
        pass
    float c_same_odds "fastsim::same::log_odds"(const SameSketch&, const SameSketch&, float)
    cbool c_is_reworded "fastsim::same::is_reworded"(const SameSketch&, const SameSketch&)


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
        void reworded(Texts, Texts, float*, float, RunOptions) except +translate
        void sketch(Texts, SameSketch*, RunOptions) except +translate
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

    def reworded(self, TextBatch left not None, TextBatch right not None, size_t workers,
                 float cutoff):
        assert len(left) == len(right)
        chances = np.empty(len(left), np.float32)
        cdef float* out = <float*>address(chances)
        with nogil:
            self.sameness.get().reworded(left.texts(), right.texts(), out, cutoff,
                                         run_options(workers, True))
        return chances

    def sketches(self, TextBatch texts not None, size_t workers):
        """A row for each text, which starts with its two keys; see csrc/same/sketch.hpp."""
        sketches = np.empty((len(texts), sizeof(SameSketch) // 8), np.uint64)
        cdef SameSketch* out = <SameSketch*>address(sketches)
        with nogil:
            self.sameness.get().sketch(texts.texts(), out, run_options(workers))
        return sketches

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


def compare_sketches(const uint64_t[:, ::1] left, const int64_t[::1] i,
                     const uint64_t[:, ::1] right, const int64_t[::1] j, const float[::1] cosines):
    """The log odds that each pair is the same, and whether it surely has two wordings."""
    cdef Py_ssize_t k
    cdef const SameSketch* a
    cdef const SameSketch* b
    assert left.shape[1] == right.shape[1] == sizeof(SameSketch) // 8
    assert i.shape[0] == j.shape[0] == cosines.shape[0]
    odds, are_reworded = np.empty(i.shape[0], np.float32), np.empty(i.shape[0], np.bool_)
    cdef float* odds_out = <float*>address(odds)
    cdef uint8_t* reworded_out = <uint8_t*>address(are_reworded)
    for k in range(i.shape[0]):
        if not (0 <= i[k] < left.shape[0] and 0 <= j[k] < right.shape[0]):
            raise IndexError(f"no pair of sketches at {i[k]} and {j[k]}")
        a, b = <const SameSketch*>&left[i[k], 0], <const SameSketch*>&right[j[k], 0]
        odds_out[k] = c_same_odds(a[0], b[0], cosines[k])
        reworded_out[k] = c_is_reworded(a[0], b[0])
    return odds, are_reworded
