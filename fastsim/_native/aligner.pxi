# The parts of the default model that training, search and explanations reach into.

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
