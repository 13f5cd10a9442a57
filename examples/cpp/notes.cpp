// Attaches notes to objects from make_shared, whose class is somebody else's. Nothing tells this
// host of a death, so a reaper disposes of the dead.
#include "../require.h"

#include <array>
#include <atomic>
#include <memory>
#include <new>
#include <string>
#include <thread>

class Notes
{
public:
    Notes()
    {
        assoc_config config{};
        config.size = sizeof config;
        config.retain = [](void *, void *note) {
            ++static_cast<Note *>(note)->count;
            return note;
        };
        config.release = [](void *, void *note) { Release()(static_cast<Note *>(note)); };
        require_ok(assoc_store_create(&config, &store));

        // make_shared puts an object beside its counts, so a weak_ptr keeps its address from reuse.
        // That does not hold for a shared_ptr that was given the result of `new`.
        assoc_reaper_config owners{};
        owners.size = sizeof owners;
        owners.weak_ref = [](void *, void *) -> void * { return new (std::nothrow) Ref(*adding); };
        owners.expired = [](void *, void *ref) { return static_cast<Ref *>(ref)->expired(); };
        owners.weak_unref = [](void *, void *ref) { delete static_cast<Ref *>(ref); };
        require_ok(assoc_reaper_create(store, &owners, &reaper));
    }
    Notes(const Notes &) = delete;
    Notes &operator=(const Notes &) = delete;
    ~Notes()
    {
        assoc_reaper_destroy(reaper);
        assoc_store_destroy(store);
    }

    void set(const std::shared_ptr<void> &owner, std::shared_ptr<const std::string> text)
    {
        adding = &owner;
        require_ok(assoc_reaper_add(reaper, owner.get()));
        adding = nullptr;
        const NotePtr note(new Note{{1}, std::move(text)});
        require_ok(assoc_set(store, owner.get(), nullptr, note.get(), ASSOC_RETAIN));
    }

    std::shared_ptr<const std::string> get(const std::shared_ptr<void> &owner) const
    {
        const NotePtr note(static_cast<Note *>(assoc_get_retained(store, owner.get(), nullptr)));
        return note ? note->text : nullptr;
    }

    size_t reap()
    {
        return assoc_reaper_run(reaper);
    }

private:
    struct Note {
        std::atomic<int> count;
        std::shared_ptr<const std::string> text;
    };
    struct Release {
        void operator()(Note *note) const
        {
            if (--note->count == 0)
                delete note;
        }
    };
    using NotePtr = std::unique_ptr<Note, Release>;
    using Ref = std::weak_ptr<void>;

    // An address alone gives no weak_ptr. But `weak_ref` is the first callback of an add, and runs
    // on its thread, so it can find the shared_ptr here.
    static inline thread_local const std::shared_ptr<void> *adding;

    assoc_store *store = nullptr;
    assoc_reaper *reaper = nullptr;
};

constexpr int THREADS = 4, OWNERS = 20000;

int main()
{
    Notes notes;
    const auto text = std::make_shared<const std::string>("hello");
    auto work = [&] {
        const auto survivor = std::make_shared<int>();
        notes.set(survivor, text);
        for (int i = 0; i < OWNERS; i++) {
            const auto owner = std::make_shared<int>(i);
            require(!notes.get(owner), "a new object inherits nothing");
            notes.set(owner, text);
            require(notes.get(owner) == text, "it has what it was given");
        }
        require(notes.get(survivor) == text, "a live object loses nothing");
    };
    std::array<std::thread, THREADS> threads;
    for (std::thread &thread : threads)
        thread = std::thread(work);
    for (std::thread &thread : threads)
        thread.join();

    const size_t waiting = notes.reap();
    require(waiting <= THREADS + 8192, "new owners have reaped most of the dead");
    require(text.use_count() == 1, "a run has reaped the rest");
    printf("%d owners died unannounced; adds reaped all but %zu\n", THREADS * OWNERS, waiting);
}
