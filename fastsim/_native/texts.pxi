# Batches of text on their way into C++, and the tokeniser.

from cpython.pycapsule cimport PyCapsule_GetPointer
from cpython.unicode cimport PyUnicode_Check, PyUnicode_DecodeUTF8, PyUnicode_Substring


cdef extern from "Python.h":
    bint PyUnicode_IS_COMPACT_ASCII(object)
    void* PyUnicode_DATA(object)
    Py_ssize_t PyUnicode_GET_LENGTH(object)
    bytes PyUnicode_AsEncodedString(object, const char*, const char*)


cdef extern from "bridge.hpp" namespace "fastsim::bridge":
    cdef cppclass HeldStrings:
        void append_views(object, vector[string_view]&) except +translate


cdef extern from "text/arrow.hpp" namespace "fastsim::arrow":
    cdef struct ArrowSchema "fastsim::arrow::Schema":
        pass
    cdef struct ArrowArray "fastsim::arrow::Array":
        pass
    cdef struct ArrowStream "fastsim::arrow::Stream":
        pass
    cbool append_texts(ArrowSchema&, ArrowArray&, vector[string_view]&) except +translate
    cdef cppclass ArrowChunks "fastsim::arrow::Chunks":
        cbool append_texts(ArrowStream&, vector[string_view]&) except +translate


cdef extern from "api/tokenize_batch.hpp" namespace "fastsim" nogil:
    cdef enum class Tokenizer(int32_t):
        pass
    cdef struct SourceSpan:
        uint32_t begin
        uint32_t end
    void tokenize_batch(Texts, Tokenizer, RunOptions, vector[SourceSpan]&,
                        int64_t*) except +translate
    vector[string] c_normal_forms "fastsim::normal_forms"(Texts, Tokenizer,
                                                          RunOptions) except +translate


cdef extern from "text/folding.hpp" namespace "fastsim::unicode" nogil:
    size_t c_strip_accents "fastsim::unicode::strip_accents"(string_view, char*)


cdef inline string_view utf8_view(text, list owners) except *:
    if PyUnicode_IS_COMPACT_ASCII(text):
        return string_view(<const char*>PyUnicode_DATA(text), PyUnicode_GET_LENGTH(text))
    # A copy, since Python would keep its own UTF-8 form for as long as the user's string lives.
    # Lone surrogates pass, so that the core refuses them with their position.
    cdef bytes encoded = PyUnicode_AsEncodedString(text, "utf-8", "surrogatepass")
    owners.append(encoded)
    return string_view(encoded, len(encoded))


cdef class TextBatch:
    """UTF-8 views of some texts, and whatever owns their bytes. A missing text has null data."""

    cdef vector[string_view] views
    cdef list owners
    cdef HeldStrings strings
    cdef ArrowChunks chunks

    def __cinit__(self):
        self.owners = []

    cdef inline Texts texts(self) noexcept nogil:
        return Texts(self.views.data(), self.views.size())

    @staticmethod
    def from_objects(items, check_missing):
        """`check_missing(item, position)` raises unless an item that is no str stands for none."""
        cdef TextBatch batch = TextBatch()
        cdef Py_ssize_t i
        if type(items) is not list:
            items = tuple(items)
        # The list is read afresh each time, since another thread may change it during a check.
        while True:
            batch.strings.append_views(items, batch.views)
            i = batch.views.size()
            if i >= len(items):
                return batch
            item = items[i]
            if PyUnicode_Check(item):
                if PyUnicode_IS_COMPACT_ASCII(item):
                    batch.owners.append(item)
                batch.views.push_back(utf8_view(item, batch.owners))
                continue
            if item is not None:
                check_missing(item, i)
            batch.views.push_back(string_view())

    @staticmethod
    def from_arrow(column):
        """None if the column does not hold strings."""
        cdef TextBatch batch = TextBatch()
        if hasattr(column, "__arrow_c_array__"):
            schema, array = owner = column.__arrow_c_array__()
            is_text = append_texts(
                (<ArrowSchema*>PyCapsule_GetPointer(schema, "arrow_schema"))[0],
                (<ArrowArray*>PyCapsule_GetPointer(array, "arrow_array"))[0], batch.views)
        else:
            owner = column.__arrow_c_stream__()
            is_text = batch.chunks.append_texts(
                (<ArrowStream*>PyCapsule_GetPointer(owner, "arrow_array_stream"))[0], batch.views)
        batch.owners.append(owner)
        return batch if is_text else None

    def take(self, const int64_t[::1] positions):
        """The texts at these positions, with no bytes copied."""
        cdef TextBatch batch = TextBatch()
        cdef Py_ssize_t i
        batch.owners.append(self)
        batch.views.resize(positions.shape[0])
        for i in range(positions.shape[0]):
            batch.views[i] = self.view(positions[i])
        return batch

    def with_empty_for_missing(self):
        cdef TextBatch batch = self.take(np.arange(len(self), dtype=np.int64))
        for i in range(batch.views.size()):
            if batch.views[i].data() == NULL:
                batch.views[i] = string_view("", 0)
        return batch

    cdef string_view view(self, int64_t position) except *:
        if not 0 <= position < <int64_t>self.views.size():
            raise IndexError(f"no text at position {position}")
        return self.views[position]

    def __len__(self):
        return self.views.size()

    def __getitem__(self, Py_ssize_t position):
        cdef string_view text = self.view(position)
        if text.data() == NULL:
            return None
        return PyUnicode_DecodeUTF8(text.data(), text.size(), "surrogatepass")


def strip_accents(str word not None):
    cdef string text = word.encode(), out = text
    out.resize(c_strip_accents(string_view(text.data(), text.size()), &out[0]))
    return out.decode()


def normal_forms(TextBatch batch not None, size_t workers, int32_t tokenizer, cbool lenient=False):
    """Each text as that tokeniser rewrites it; "" for a blank one."""
    cdef vector[string] forms
    with nogil:
        forms = c_normal_forms(batch.texts(), <Tokenizer>tokenizer, run_options(workers, lenient))
    return [forms[i].decode() for i in range(forms.size())]


def tokenize(TextBatch batch not None, size_t workers, int32_t tokenizer=1):
    """Each token as a str, its (start, end), and the offsets of each text's tokens."""
    cdef vector[SourceSpan] spans
    offsets = np.empty(len(batch) + 1, np.int64)
    cdef int64_t[::1] bounds = offsets
    with nogil:
        tokenize_batch(batch.texts(), <Tokenizer>tokenizer, run_options(workers), spans, &bounds[0])
    words, places = np.empty(spans.size(), object), np.empty((spans.size(), 2), np.int32)
    cdef object[::1] word_view = words
    cdef int32_t[:, ::1] place_view = places
    cdef Py_ssize_t i, k
    for i in range(len(batch)):
        text = batch[i]
        for k in range(bounds[i], bounds[i + 1]):
            word_view[k] = PyUnicode_Substring(text, spans[k].begin, spans[k].end)
            place_view[k, 0], place_view[k, 1] = spans[k].begin, spans[k].end
    return words, places, offsets
