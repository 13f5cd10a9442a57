// A module that counts the uses of any object, and remembers its last user.
#ifndef EXAMPLE_USAGE_HPP
#define EXAMPLE_USAGE_HPP

#include "object.hpp"

struct User {
    int id;
};

struct Tally : Counted<Tally> {
    std::atomic<int> uses{0};
};

void note_use(Object &object, std::shared_ptr<User> user);
std::shared_ptr<User> last_user_of(const Object &object);
IntrusivePtr<Tally> tally_of(Object &object);

#endif
