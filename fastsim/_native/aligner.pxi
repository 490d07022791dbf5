# The parts of the default model that training and explanations reach into.

cdef extern from "aligner/inspect.hpp" namespace "fastsim::aligner" nogil:
    const char* kConflicts[8]
    cdef cppclass TracedWord:
        pass
    cdef cppclass TracedUnit:
        pass
    cdef cppclass Inspector:
        Inspector(CPlan&) except +translate
        vector[TracedWord] trace(string_view, string_view) except +translate
        vector[TracedUnit] units(string_view) except +translate

cdef extern from "aligner/training_matches.hpp" namespace "fastsim::aligner" nogil:
    cdef cppclass TrainingWord:
        pass
    cdef cppclass TrainingText:
        pass
    cdef cppclass TrainingMatches:
        vector[TrainingText] texts
        vector[TrainingWord] words
    TrainingMatches training_matches(CPlan&, Texts, Texts) except +translate


CONFLICT_NAMES = tuple([kConflicts[at].decode() for at in range(8)])

TRACED_WORD = np.dtype([
    ("side", "u4"), ("start", "u4"), ("end", "u4"), ("partner", "u4"), ("source", "u4"),
    ("similarity", "f4"), ("share", "f4"), ("conflicts", "f4", len(CONFLICT_NAMES)),
])
TRACED_UNIT = np.dtype([
    ("identity", "u8"), ("signature", "u8"), ("seed", "u8"), ("record", "u4"), ("flags", "u4"),
    ("kind", "u4"), ("lemma", "u4"), ("parts", "u4", 4), ("shares", "f4", 4), ("noise", "f4"),
    ("has_blend", "u4"),
])
TRAINING_WORD = np.dtype([
    ("contexts", "u1", 64), ("measures", "i2", 18), ("rows", "i2", 5), ("unused", "u2"),
    ("record", "i4"), ("partner_record", "i4"), ("share", "f4"),
])
TRAINING_TEXT = np.dtype([
    ("judged_count", "i4"), ("topic", "f4"), ("same", "f4"), ("plain", "f4", 3), ("mass", "f4"),
    ("settled_share", "f4"), ("tallies", "f4", 10),
])


cdef records_of(const void* data, size_t size, dtype):
    return np.frombuffer((<const char*>data)[:size] if size else b"", dtype)


def aligner_matches(Plan plan not None, TextBatch left not None, TextBatch right not None):
    """A row for each text of the pairs, and one for each word that the judge sees."""
    if len(left) != len(right):
        raise ValueError("the two sides differ in length")
    cdef TrainingMatches found = training_matches(plan.plan.get()[0], left.texts(), right.texts())
    return (
        records_of(found.texts.data(), found.texts.size() * sizeof(TrainingText), TRAINING_TEXT),
        records_of(found.words.data(), found.words.size() * sizeof(TrainingWord), TRAINING_WORD),
    )


cdef class AlignerInspector:
    """`plan` must hold the "default" group."""

    cdef unique_ptr[Inspector] inspector
    cdef Plan plan

    def __cinit__(self, Plan plan not None):
        self.plan = plan
        self.inspector.reset(new Inspector(plan.plan.get()[0]))

    def trace(self, str left not None, str right not None):
        cdef list owners = []
        cdef vector[TracedWord] words = self.inspector.get().trace(
            utf8_view(left, owners), utf8_view(right, owners))
        return records_of(words.data(), words.size() * sizeof(TracedWord), TRACED_WORD)

    def units(self, str text not None):
        cdef list owners = []
        cdef vector[TracedUnit] units = self.inspector.get().units(utf8_view(text, owners))
        return records_of(units.data(), units.size() * sizeof(TracedUnit), TRACED_UNIT)
