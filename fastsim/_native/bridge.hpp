// The glue that needs both Python.h and csrc/: strings, Ctrl-C, call-backs and exceptions.
#pragma once

#include <Python.h>

#include <new>
#include <stdexcept>
#include <vector>

#include "base/compiler.hpp"
#include "base/parallel.hpp"
#include "engine/plan.hpp"
#include "text/refusal.hpp"

namespace fastsim::bridge {

// Keeps a batch's ASCII strings alive. No other thread can work meanwhile, and strings lie all over
// the heap, so each is visited only once on the way in, and is fetched ahead. It needs the GIL.
class HeldStrings {
  public:
    HeldStrings() = default;
    HeldStrings(const HeldStrings&) = delete;
    ~HeldStrings() {
        for (size_t i = 0; i < held_.size(); ++i) {
            if (i + kAhead < held_.size()) prefetch_line(held_[i + kAhead]);
            Py_DECREF(held_[i]);
        }
    }

    // Appends a view of each item of a list or tuple, from views.size() up to the first that is no
    // ASCII str.
    void append_views(PyObject* sequence, std::vector<std::string_view>& views) {
        const auto count = static_cast<size_t>(PySequence_Fast_GET_SIZE(sequence));
        PyObject* const* items = PySequence_Fast_ITEMS(sequence);
        views.reserve(count), held_.reserve(count);
        for (size_t i = views.size(); i < count; ++i) {
            if (i + kAhead < count) {
                prefetch_line(items[i + kAhead]);
                prefetch_line(&reinterpret_cast<PyASCIIObject*>(items[i + kAhead])->state);
            }
            PyObject* item = items[i];
            if (!PyUnicode_CheckExact(item) || !PyUnicode_IS_COMPACT_ASCII(item)) return;
            Py_INCREF(item);
            held_.push_back(item);
            views.emplace_back(static_cast<const char*>(PyUnicode_DATA(item)),
                               PyUnicode_GET_LENGTH(item));
        }
    }

  private:
    static constexpr size_t kAhead = 32;

    std::vector<PyObject*> held_;
};

inline int signal_raised() {
    const PyGILState_STATE gil = PyGILState_Ensure();
    const int raised = PyErr_CheckSignals() != 0;
    PyGILState_Release(gil);
    return raised;
}

inline RunOptions run_options(size_t workers, bool lenient = false) {
    return {workers, signal_raised, lenient};
}

// `fetch` returns -1 with a Python exception set.
inline Plan* new_plan(void* owner, int (*fetch)(void*, const std::string&, Arrays&)) {
    return new Plan([=](const std::string& name) {
        Arrays arrays;
        if (fetch(owner, name, arrays) < 0) throw Interrupted();
        return arrays;
    });
}

// Raises what the named callable of fastsim._errors returns.
template <class... Arguments>
void raise_from_errors(const char* name, const char* format, Arguments... arguments) {
    PyObject* errors = PyImport_ImportModule("fastsim._errors");
    PyObject* error = errors ? PyObject_CallMethod(errors, name, format, arguments...) : nullptr;
    if (error) PyErr_SetObject(reinterpret_cast<PyObject*>(Py_TYPE(error)), error);
    Py_XDECREF(error);
    Py_XDECREF(errors);
}

// Turns the C++ exception in flight into a Python one.
inline void translate() {
    try {
        throw;
    } catch (const Interrupted&) {
        if (!PyErr_Occurred()) PyErr_SetNone(PyExc_KeyboardInterrupt);
    } catch (const TextRefused& refused) {
        raise_from_errors("refusal", "inin", static_cast<int>(refused.status),
                          static_cast<Py_ssize_t>(refused.position), static_cast<int>(refused.side),
                          static_cast<Py_ssize_t>(refused.limit));
    } catch (const FormatError& error) {
        raise_from_errors("ModelFileError", "s", error.what());
    } catch (const std::bad_alloc&) {
        PyErr_NoMemory();
    } catch (const std::logic_error& error) {
        PyErr_SetString(PyExc_ValueError, error.what());
    } catch (const std::exception& error) {
        PyErr_SetString(PyExc_RuntimeError, error.what());
    }
}

}  // namespace fastsim::bridge
