# What the aligner of a saved model finds in a pair, for explanations.

cdef extern from "aligner/inspect.hpp" namespace "fastsim::aligner" nogil:
    const char* kConflicts[8]
    cdef cppclass TracedWord:
        pass
    cdef cppclass Inspector:
        Inspector(CPlan&) except +translate
        vector[TracedWord] trace(string_view, string_view) except +translate


CONFLICT_NAMES = tuple([kConflicts[at].decode() for at in range(8)])

TRACED_WORD = np.dtype([
    ("side", "u4"), ("start", "u4"), ("end", "u4"), ("partner", "u4"), ("source", "u4"),
    ("similarity", "f4"), ("share", "f4"), ("conflicts", "f4", len(CONFLICT_NAMES)),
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
        return records(words.data(), words.size(), TRACED_WORD)
