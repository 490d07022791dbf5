# What the matcher finds in a pair, for explanations, and the records of its words, for training.

from libc.stdint cimport uint16_t

cdef extern from "explain/inspector.hpp" nogil:
    cdef cppclass ExplainedUnit "fastsim::explain::TracedUnit":
        pass
    cdef cppclass ExplainedPair "fastsim::explain::Trace":
        vector[ExplainedUnit] units
        float same_logit
    cdef cppclass CMatcherInspector "fastsim::explain::Inspector":
        CMatcherInspector(CPlan&, const Arrays&) except +translate
        ExplainedPair trace(string_view, string_view) except +translate
        vector[uint16_t] record_ids(string_view) except +translate
    const size_t kRecordSize "sizeof(fastsim::matcher::Record)"
    const size_t kRecordDimensions "fastsim::matcher::kDimensions"
    const size_t kRecordVector "offsetof(fastsim::matcher::Record, vector)"
    const size_t kRecordWeight "offsetof(fastsim::matcher::Record, weight)"
    const size_t kRecordIdentity "offsetof(fastsim::matcher::Record, identity)"


EXPLAINED_UNIT = np.dtype([
    ("side", "u4"), ("start", "u4"), ("end", "u4"), ("partner", "u4"), ("rival", "u4"),
    ("similarity", "f4"), ("share", "f4"), ("source", "u1"), ("clash", "u1"), ("is_alike", "?"),
    ("is_negation", "?"), ("is_content", "?"), ("is_determiner", "?"), ("is_conjunction", "?"),
    ("is_direction", "?"),
])
MATCHER_RECORD = np.dtype({
    "names": ["vector", "weight", "identity"], "formats": [("i1", kRecordDimensions), "f4", "u2"],
    "offsets": [kRecordVector, kRecordWeight, kRecordIdentity], "itemsize": kRecordSize,
})


cdef class MatcherInspector:
    """`plan` must read with the matcher."""

    cdef unique_ptr[CMatcherInspector] inspector
    cdef object owners

    def __cinit__(self, Plan plan not None, guards):
        cdef Arrays arrays
        self.owners = plan, guards
        fill_arrays(guards, arrays)
        self.inspector.reset(new CMatcherInspector(plan.plan.get()[0], arrays))

    def trace(self, str left not None, str right not None):
        """The units of both texts, and the network's own logit that the two are the same."""
        cdef list owners = []
        cdef ExplainedPair found = self.inspector.get().trace(
            utf8_view(left, owners), utf8_view(right, owners))
        return records(found.units.data(), found.units.size(), EXPLAINED_UNIT), found.same_logit

    def record_ids(self, str text not None):
        cdef list owners = []
        cdef vector[uint16_t] ids = self.inspector.get().record_ids(utf8_view(text, owners))
        return records(ids.data(), ids.size(), np.dtype("u2"))
