// Objects to which any module can attach values of its own types, all in one store.
//
// A key is the descriptor of its values' type. Under ASSOC_KEY_AS_CONTEXT the store hands it to
// `retain` and `release`, so the host needs to know none of those types.
#ifndef EXAMPLE_OBJECT_HPP
#define EXAMPLE_OBJECT_HPP

#include "intrusive.hpp"

#include <memory>

// A key must outlive its entries, and so must the code that it points at.
struct KeyBase {
    void (*retain)(void *value) noexcept;
    void (*release)(void *value) noexcept;
};

// Its values go when it does. Its address is its identity, so it is neither copied nor moved.
class Object
{
public:
    Object();
    Object(const Object &) = delete;
    Object &operator=(const Object &) = delete;
    ~Object();

private:
    template <class> friend class Key;
    void set(const KeyBase *key, void *value);
    void *get_retained(const KeyBase *key) const noexcept;
    void *get_or_set(const KeyBase *key, void *value);
};

// Any call may race any other. A set throws std::bad_alloc, and clears the key if given null.
template <class Pointer> class Key;

// An intrusive pointer is one word, and is stored as it is.
template <class T> class Key<IntrusivePtr<T>> : KeyBase
{
public:
    constexpr Key()
        : KeyBase{[](void *value) noexcept { static_cast<T *>(value)->retain(); },
                  [](void *value) noexcept { static_cast<T *>(value)->release(); }}
    {
    }
    Key(const Key &) = delete;

    void set(Object &owner, const IntrusivePtr<T> &value) const
    {
        owner.set(this, value.get());
    }
    IntrusivePtr<T> get(const Object &owner) const
    {
        return adopt(owner.get_retained(this));
    }

    // Threads that race to create the value all get the same one.
    IntrusivePtr<T> get_or_create(Object &owner) const
    {
        void *found = owner.get_retained(this);
        return adopt(found ? found : owner.get_or_set(this, IntrusivePtr<T>(new T).get()));
    }

private:
    static IntrusivePtr<T> adopt(void *value)
    {
        return IntrusivePtr<T>(static_cast<T *>(value));
    }
};

// A shared_ptr is two words, so it travels in a counted box.
template <class T> class Key<std::shared_ptr<T>>
{
public:
    void set(Object &owner, std::shared_ptr<T> value) const
    {
        key.set(owner, IntrusivePtr<Box>(value ? new Box(std::move(value)) : nullptr));
    }
    std::shared_ptr<T> get(const Object &owner) const
    {
        IntrusivePtr<Box> box = key.get(owner);
        return box.get() ? box->value : nullptr;
    }

private:
    struct Box : Counted<Box> {
        explicit Box(std::shared_ptr<T> boxed) : value(std::move(boxed))
        {
        }
        std::shared_ptr<T> value;
    };
    Key<IntrusivePtr<Box>> key;
};

#endif
