#include "captions.hpp"

static constexpr Key<std::shared_ptr<const std::string>> text_key;
static constexpr Key<IntrusivePtr<Font>> font_key;

void set_caption(Object &object, std::shared_ptr<const std::string> text,
                 const IntrusivePtr<Font> &font)
{
    text_key.set(object, std::move(text));
    font_key.set(object, font);
}

std::string caption_of(const Object &object)
{
    std::shared_ptr<const std::string> text = text_key.get(object);
    IntrusivePtr<Font> font = font_key.get(object);
    return text && font.get() ? *text + " in " + font->family : "";
}
