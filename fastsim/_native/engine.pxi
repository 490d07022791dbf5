# Feature plans, and the engine that runs one over pairs.

cdef extern from "engine/plan.hpp" namespace "fastsim" nogil:
    cdef cppclass TextLimits:
        size_t characters
        size_t tokens

    cdef cppclass CPlan "fastsim::Plan":
        void set_option(string, double) except +translate
        void set_function(string, void*) except +translate
        void add_group(string) except +translate
        const vector[string]& columns()
        size_t width()
        Tokenizer tokenizer()
        TextLimits limits()
        vector[string] unread_options() except +translate

    vector[string] c_group_names "fastsim::group_names"() except +translate


cdef extern from "bridge.hpp" namespace "fastsim::bridge":
    CPlan* new_plan(void*, int (*)(void*, const string&, Arrays&) except -1) except +translate


cdef extern from "documents/document_pair.hpp" namespace "fastsim::documents" nogil:
    cdef cppclass TracedPassage:
        pass


TRACED_PASSAGE = np.dtype([
    ("side", "u4"), ("start", "u4"), ("end", "u4"), ("partner_start", "u4"), ("partner_end", "u4"),
    ("score", "f4"), ("topic_score", "f4"), ("share", "f4"), ("side_weight", "f4"),
])


cdef extern from "scoring/engine.hpp" namespace "fastsim" nogil:
    cdef cppclass CRegressor "fastsim::Regressor":
        void predict(const float*, size_t, size_t, float*) except +translate

    unique_ptr[CRegressor] make_regressor(string, const Arrays&, size_t) except +translate

    cdef cppclass TextStatus:
        pass

    cdef cppclass Curve:
        void add_knot(float, float) except +translate

    cdef cppclass CScoreRules "fastsim::ScoreRules":
        float top
        Curve ceiling
        cbool documents
        float radius(float) const

    cdef cppclass Output:
        float* scores
        float* rows
        uint8_t* states
        float cutoff

    cdef enum class ReadBy:
        nothing
        matcher
        aligner

    cdef cppclass CEngine "fastsim::Engine":
        CEngine(CPlan&, const CRegressor*, CScoreRules, ReadBy) except +translate
        const CScoreRules& rules()
        vector[TracedPassage] trace_passages(string_view, string_view, RunOptions) except +translate
        TextLimits limits()
        void text_statuses(Texts, TextStatus*, RunOptions) except +translate
        size_t dimensions()
        void text_vectors(Texts, int8_t*, float*, TextStatus*, RunOptions) except +translate
        void paired(Texts, Texts, Output, RunOptions) except +translate
        void crossed(Texts, Texts, Output, RunOptions) except +translate
        void indexed(Texts, const int64_t*, const int64_t*, size_t, Output,
                     RunOptions) except +translate
        float single(string_view, string_view, cbool, float) except +translate


def group_names():
    return [name.decode() for name in list(c_group_names())]


cdef int fetch_resource(void* owner, const string& name, Arrays& out) except -1:
    cdef Plan plan = <Plan>owner
    kind = name.decode()
    plan.resources[kind] = plan.find_resource(kind)
    return fill_arrays(plan.resources[kind], out)


cdef class Plan:
    """`find_resource(kind)` is asked for what the groups need; `resources` keeps its answers."""

    cdef unique_ptr[CPlan] plan
    cdef object find_resource
    cdef readonly dict resources

    def __cinit__(self, groups, options, functions, find_resource):
        self.find_resource, self.resources = find_resource, {}
        self.plan.reset(new_plan(<void*>self, fetch_resource))
        for name, value in options.items():
            self.plan.get().set_option(name.encode(), value)
        for name, function_address in functions.items():
            self.plan.get().set_function(name.encode(), <void*><size_t>function_address)
        for name in groups:
            self.plan.get().add_group(name.encode())

    @property
    def columns(self):
        return [name.decode() for name in list(self.plan.get().columns())]

    @property
    def tokenizer(self):
        return <int32_t>self.plan.get().tokenizer()

    @property
    def limits(self):
        """The most characters and tokens that a text may have."""
        return self.plan.get().limits().characters, self.plan.get().limits().tokens

    @property
    def unread_options(self):
        return [name.decode() for name in list(self.plan.get().unread_options())]


cdef class Engine:
    """Each batch method gives scores, or without a regressor (feature rows, pair states)."""

    cdef unique_ptr[CRegressor] regressor
    cdef unique_ptr[CEngine] engine
    cdef size_t width
    cdef object owners

    def __cinit__(self, Plan plan not None, regressor, rules=None, cbool with_vectors=False):
        cdef Arrays arrays
        cdef CScoreRules own
        cdef ReadBy read_by = ReadBy.nothing
        if with_vectors:
            read_by = ReadBy.matcher if "matcher" in plan.resources else ReadBy.aligner
        if rules is not None:
            own.top, own.documents = rules.top, rules.documents
            for cosine, score in rules.ceiling:
                own.ceiling.add_knot(cosine, score)
        self.owners, self.width = (plan, regressor), plan.plan.get().width()
        if regressor is not None:
            fill_arrays(regressor, arrays)
            self.regressor = make_regressor(regressor.kind.encode(), arrays, self.width)
        self.engine.reset(new CEngine(plan.plan.get()[0], self.regressor.get(), own, read_by))

    @property
    def limits(self):
        """The most characters and tokens that a text may have."""
        return self.engine.get().limits().characters, self.engine.get().limits().tokens

    def radii(self, const float[::1] thresholds):
        """The least cosine of a pair that reaches each threshold; -inf if there is none."""
        result = np.empty(thresholds.shape[0], np.float32)
        cdef float[::1] out = result
        cdef Py_ssize_t i
        for i in range(thresholds.shape[0]):
            out[i] = self.engine.get().rules().radius(thresholds[i])
        return result

    def text_statuses(self, TextBatch texts not None, size_t workers):
        statuses = np.empty(len(texts), np.uint8)
        cdef TextStatus* out = <TextStatus*>address(statuses)
        with nogil:
            self.engine.get().text_statuses(texts.texts(), out, run_options(workers, True))
        return statuses

    def text_vectors(self, TextBatch texts not None, size_t workers, cbool lenient):
        """Each text's int8 vector, its scale and its status."""
        cdef size_t count = len(texts), dimensions = self.engine.get().dimensions()
        assert dimensions
        values, scales = np.empty((count, dimensions), np.int8), np.empty(count, np.float32)
        statuses = np.empty(count, np.uint8)
        cdef int8_t* values_out = <int8_t*>address(values)
        cdef float* scales_out = <float*>address(scales)
        cdef TextStatus* statuses_out = <TextStatus*>address(statuses)
        with nogil:
            self.engine.get().text_vectors(texts.texts(), values_out, scales_out, statuses_out,
                                           run_options(workers, lenient))
        return values, scales, statuses

    cdef allocate(self, size_t count, Output& out, float cutoff, cbool with_rows=False):
        results = []
        out.cutoff = cutoff
        if self.regressor.get() != NULL:
            results.append(np.empty(count, np.float32))
            out.scores = <float*>address(results[0])
            if not with_rows:
                return results[0]
        rows, states = np.empty((count, self.width), np.float32), np.empty(count, np.uint8)
        out.rows, out.states = <float*>address(rows), <uint8_t*>address(states)
        return (*results, rows, states)

    def paired(self, TextBatch left not None, TextBatch right not None, size_t workers,
               cbool lenient, float cutoff=0, cbool with_rows=False):
        """`with_rows` gives (scores, feature rows, pair states)."""
        cdef Output out
        assert len(left) == len(right)
        result = self.allocate(len(left), out, cutoff, with_rows)
        with nogil:
            self.engine.get().paired(left.texts(), right.texts(), out,
                                     run_options(workers, lenient))
        return result

    def crossed(self, TextBatch left not None, TextBatch right not None, size_t workers,
                cbool lenient, float cutoff=0):
        cdef Output out
        result = self.allocate(len(left) * len(right), out, cutoff)
        with nogil:
            self.engine.get().crossed(left.texts(), right.texts(), out,
                                      run_options(workers, lenient))
        return result

    def indexed(self, TextBatch texts not None, const int64_t[::1] first,
                const int64_t[::1] second, size_t workers, cbool lenient, float cutoff=0):
        cdef Output out
        result = self.allocate(first.shape[0], out, cutoff)
        with nogil:
            self.engine.get().indexed(texts.texts(), &first[0], &second[0], first.shape[0], out,
                                      run_options(workers, lenient))
        return result

    def single(self, str left not None, str right not None, cbool lenient, float cutoff=0):
        cdef list owners = []
        cdef string_view a = utf8_view(left, owners), b = utf8_view(right, owners)
        cdef float score
        cdef Output out
        assert self.regressor.get() != NULL
        out.scores, out.cutoff = &score, cutoff
        with nogil:
            if a.size() + b.size() < 1 << 14:
                score = self.engine.get().single(a, b, lenient, cutoff)
            else:  # only a batch sees Ctrl-C
                self.engine.get().paired(Texts(&a, 1), Texts(&b, 1), out, run_options(1, lenient))
        return score

    def trace_passages(self, str left not None, str right not None):
        cdef list owners = []
        cdef string_view a = utf8_view(left, owners), b = utf8_view(right, owners)
        cdef vector[TracedPassage] traced
        assert self.regressor.get() != NULL
        with nogil:
            traced = self.engine.get().trace_passages(a, b, run_options(1))
        return records(traced.data(), traced.size(), TRACED_PASSAGE)
