# The inner loops of linking two tables. Sparse matrices are SciPy's CSR, with sorted columns.

cdef extern from "linking/blocking.hpp" namespace "fastsim::linking" nogil:
    cdef struct LinkRows "fastsim::linking::SparseRows":
        const int64_t* starts
        const int32_t* columns
        const float* values
        size_t count
    void c_block "fastsim::linking::block"(
        LinkRows, LinkRows, LinkRows, size_t, size_t, RunOptions, int32_t*) except +translate
    void c_dot_rows "fastsim::linking::dot_rows"(
        LinkRows, const int64_t*, const int64_t*, size_t, RunOptions, float*) except +translate


cdef extern from "linking/word_credit.hpp" namespace "fastsim::linking" nogil:
    cdef cppclass WordRows:
        Texts vocabulary
        const int64_t* starts
        const int32_t* words
        const int32_t* fields
        const float* short_credits
    void c_credit_words "fastsim::linking::credit_words"(
        WordRows&, const int64_t*, const int64_t*, const int64_t*, size_t, RunOptions,
        float*) except +translate


cdef extern from "linking/cell_values.hpp" namespace "fastsim::linking" nogil:
    cdef struct CellValue:
        pass
    void c_read_cells "fastsim::linking::read_cells"(
        Texts, cbool, RunOptions, CellValue*) except +translate


cdef void* address_as(array, dtype, list owners) except? NULL:
    owners.append(np.ascontiguousarray(array, dtype))
    return address(owners[len(owners) - 1])


cdef LinkRows link_rows(matrix, list owners) except *:
    cdef LinkRows rows
    rows.starts = <int64_t*>address_as(matrix.indptr, np.int64, owners)
    rows.columns = <int32_t*>address_as(matrix.indices, np.int32, owners)
    rows.values = <float*>address_as(matrix.data, np.float32, owners)
    rows.count = matrix.shape[0]
    return rows


def block_rows(queries, rows, size_t k, size_t budget, size_t workers):
    assert queries.shape[1] == rows.shape[1] and k > 0
    owners, found = [], np.empty((queries.shape[0], k), np.int32)
    cdef LinkRows asked = link_rows(queries, owners), held = link_rows(rows, owners)
    cdef LinkRows postings = link_rows(rows.T.tocsr(), owners)
    cdef int32_t* out = <int32_t*>address(found)
    with nogil:
        c_block(asked, held, postings, k, budget, run_options(workers), out)
    return found


def dot_rows(rows, const int64_t[::1] i, const int64_t[::1] j, size_t workers):
    assert i.shape[0] == j.shape[0]
    owners, products = [], np.empty(i.shape[0], np.float32)
    cdef LinkRows held = link_rows(rows, owners)
    cdef float* out = <float*>address(products)
    with nogil:
        c_dot_rows(held, &i[0], &j[0], i.shape[0], run_options(workers), out)
    return products


def credit_words(TextBatch vocabulary not None, const int64_t[::1] starts, const int32_t[::1] words,
                 const int32_t[::1] fields, const float[::1] short_credits, const int64_t[::1] i,
                 const int64_t[::1] j, size_t workers):
    """For each pair in turn, a credit for every word of row i, and then of row j."""
    sizes = np.diff(starts)
    cdef const int64_t[::1] places = np.append(0, np.cumsum(sizes[i] + sizes[j]))
    credits = np.empty(places[i.shape[0]], np.float32)
    cdef float* out = <float*>address(credits)
    cdef WordRows rows
    rows.vocabulary, rows.starts, rows.words = vocabulary.texts(), &starts[0], &words[0]
    rows.fields, rows.short_credits = &fields[0], &short_credits[0]
    with nogil:
        c_credit_words(rows, &i[0], &j[0], &places[0], i.shape[0], run_options(workers), out)
    return credits


def read_cells(TextBatch cells not None, cbool decimal_comma, size_t workers):
    """A row for each cell, with the members of CellValue."""
    values = np.empty((len(cells), sizeof(CellValue) // sizeof(double)))
    cdef CellValue* out = <CellValue*>address(values)
    with nogil:
        c_read_cells(cells.texts(), decimal_comma, run_options(workers), out)
    return values
