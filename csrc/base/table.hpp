// A vector for large tables that are read at random.
#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <vector>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace fastsim {

// Asks for huge pages. With small ones nearly every look-up also misses the TLB, which is dear on
// a virtual machine. A table takes up to 2 MB more than it needs.
template <class T>
struct TableAllocator {
    using value_type = T;

    TableAllocator() = default;
    template <class U>
    TableAllocator(const TableAllocator<U>&) {}

    T* allocate(size_t count) {
#ifdef MADV_HUGEPAGE
        if (is_large(count)) {
            const size_t bytes = (count * sizeof(T) + kHugePage - 1) / kHugePage * kHugePage;
            void* memory = ::operator new(bytes, std::align_val_t{kHugePage});
            madvise(memory, bytes, MADV_HUGEPAGE);  // only advice: a refusal changes nothing
            return static_cast<T*>(memory);
        }
#endif
        return std::allocator<T>().allocate(count);
    }

    void deallocate(T* memory, size_t count) {
#ifdef MADV_HUGEPAGE
        if (is_large(count)) return ::operator delete(memory, std::align_val_t{kHugePage});
#endif
        std::allocator<T>().deallocate(memory, count);
    }

    bool operator==(const TableAllocator&) const { return true; }
    bool operator!=(const TableAllocator&) const { return false; }

  private:
    static constexpr size_t kHugePage = size_t{2} << 20;

    static bool is_large(size_t count) { return count * sizeof(T) >= kHugePage / 8; }
};

template <class T>
using Table = std::vector<T, TableAllocator<T>>;

}  // namespace fastsim
