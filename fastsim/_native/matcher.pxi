# What the matcher's recipe reads of texts.

cdef extern from "matcher/training.hpp" namespace "fastsim::matcher" nogil:
    cdef cppclass TrainingUnit:
        pass
    cdef cppclass TrainingCell:
        pass
    cdef cppclass TrainingBatch:
        vector[uint32_t] sizes
        vector[TrainingUnit] units
        vector[TrainingCell] cells
    TrainingBatch read_for_training(CPlan&, Texts, cbool) except +translate

cdef extern from "values/values.hpp" namespace "fastsim" nogil:
    cdef cppclass WordSpan "fastsim::Span<std::string_view>":
        size_t size()
        const string_view* data()
    WordSpan c_trigger_words "fastsim::values::trigger_words"()


MATCHER_UNIT = np.dtype([("parts", "u2", 4), ("is_capital", "?"), ("is_unknown", "?")])
MATCHER_CELL = np.dtype([("spelling", "f4"), ("evidence", "u4")])


def matcher_units(Plan plan not None, TextBatch texts not None, cbool as_pairs):
    """The size of each text, the units of all, and the cells of each pair of neighbours."""
    cdef TrainingBatch batch = read_for_training(plan.plan.get()[0], texts.texts(), as_pairs)
    return (
        records(batch.sizes.data(), batch.sizes.size(), np.dtype("u4")),
        records(batch.units.data(), batch.units.size(), MATCHER_UNIT),
        records(batch.cells.data(), batch.cells.size(), MATCHER_CELL),
    )


def value_trigger_words():
    cdef WordSpan words = c_trigger_words()
    return [view_text(words.data()[at]) for at in range(words.size())]
