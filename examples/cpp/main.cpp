// Threads use two modules on the same objects. When those go, every count must be back at one.
#include "../require.h"
#include "captions.hpp"
#include "usage.hpp"

#include <array>
#include <thread>

constexpr int THREADS = 4, OBJECTS = 8, ROUNDS = 500;

int main()
{
    const auto text = std::make_shared<const std::string>("hello");
    const auto user = std::make_shared<User>(User{7});
    const IntrusivePtr<Font> font(new Font);
    IntrusivePtr<Tally> tally;
    {
        std::array<Object, OBJECTS> objects;
        auto work = [&] {
            for (int round = 0; round < ROUNDS; round++) {
                for (Object &object : objects) {
                    // A value that only the store holds may die under another thread's get.
                    set_caption(object, text, round % 2 ? font : IntrusivePtr<Font>(new Font));
                    note_use(object, round % 2 ? user : std::make_shared<User>(*user));
                    require(caption_of(object) == "hello in serif", "one module finds its values");
                    require(last_user_of(object)->id == user->id, "and so does the other");
                }
            }
        };
        std::array<std::thread, THREADS> threads;
        for (std::thread &thread : threads)
            thread = std::thread(work);
        for (std::thread &thread : threads)
            thread.join();

        for (Object &object : objects)
            require(tally_of(object)->uses == THREADS * ROUNDS, "all threads shared one tally");
        require(text.use_count() == 1 + OBJECTS && font->use_count() == 1 + OBJECTS,
                "each object holds one reference");
        set_caption(objects[0], nullptr, IntrusivePtr<Font>());
        require(caption_of(objects[0]).empty() && last_user_of(objects[0]) == user,
                "a module clears only its own keys");
        tally = tally_of(objects[0]);
    }
    require(text.use_count() == 1 && user.use_count() == 1, "shared_ptrs go with their object");
    require(font->use_count() == 1 && tally->use_count() == 1, "so do intrusive pointers");
    printf("%d threads, two modules, four types: every reference came back\n", THREADS);
}
