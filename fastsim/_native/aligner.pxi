# The parts of the default model that training and explanations reach into.

cdef extern from "aligner/training_units.hpp" namespace "fastsim::aligner" nogil:
    cdef cppclass TrainingUnit:
        pass
    vector[TrainingUnit] training_units(const uint8_t*, size_t, Texts) except +translate


TRAINING_UNIT = np.dtype([
    ("identity", "u8"), ("signature", "u8"), ("record", "u4"), ("flags", "u4"),
    ("parts", "u4", 2), ("shares", "f4", 2), ("noise", "f4"), ("text", "u4"),
])


def aligner_units(const uint8_t[::1] words, TextBatch batch not None):
    cdef vector[TrainingUnit] units
    with nogil:
        units = training_units(&words[0], words.shape[0], batch.texts())
    raw = (<char*>units.data())[:units.size() * sizeof(TrainingUnit)]
    return np.frombuffer(raw, TRAINING_UNIT)


cdef extern from "aligner/inspect.hpp" namespace "fastsim::aligner" nogil:
    cdef cppclass TracedWord:
        pass
    cdef cppclass Inspector:
        Inspector(CPlan&) except +translate
        vector[TracedWord] trace(string_view, string_view) except +translate


TRACED_WORD = np.dtype([
    ("side", "u4"), ("start", "u4"), ("end", "u4"), ("partner", "u4"), ("source", "u4"),
    ("similarity", "f4"), ("share", "f4"), ("conflicts", "f4", 4),
])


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
        if words.empty():
            return np.empty(0, TRACED_WORD)
        return np.frombuffer((<char*>words.data())[:words.size() * sizeof(TracedWord)], TRACED_WORD)
