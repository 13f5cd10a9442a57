// An intrusive pointer, standing in for the one that your program has.
#ifndef EXAMPLE_INTRUSIVE_HPP
#define EXAMPLE_INTRUSIVE_HPP

#include <atomic>
#include <utility>

// The base of a T that counts its references. It starts with one. Nothing here is virtual.
template <class T> class Counted
{
public:
    void retain() noexcept
    {
        references++;
    }
    void release() noexcept
    {
        if (--references == 0)
            delete static_cast<T *>(this);
    }
    long use_count() const noexcept
    {
        return references;
    }

private:
    friend T;
    Counted() = default;

    std::atomic<long> references{1};
};

template <class T> class IntrusivePtr
{
public:
    explicit IntrusivePtr(T *adopted = nullptr) noexcept : pointer(adopted)
    {
    }
    IntrusivePtr(const IntrusivePtr &other) noexcept : pointer(other.pointer)
    {
        if (pointer)
            pointer->retain();
    }
    IntrusivePtr &operator=(IntrusivePtr other) noexcept
    {
        std::swap(pointer, other.pointer);
        return *this;
    }
    ~IntrusivePtr()
    {
        if (pointer)
            pointer->release();
    }
    T *get() const noexcept
    {
        return pointer;
    }
    T *operator->() const noexcept
    {
        return pointer;
    }

private:
    T *pointer;
};

#endif
