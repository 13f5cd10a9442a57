#include "usage.hpp"

static constexpr Key<std::shared_ptr<User>> user_key;
static constexpr Key<IntrusivePtr<Tally>> tally_key;

void note_use(Object &object, std::shared_ptr<User> user)
{
    user_key.set(object, std::move(user));
    tally_of(object)->uses++;
}

std::shared_ptr<User> last_user_of(const Object &object)
{
    return user_key.get(object);
}

IntrusivePtr<Tally> tally_of(Object &object)
{
    return tally_key.get_or_create(object);
}
