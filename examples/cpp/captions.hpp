// A module that gives any object a text and a font.
#ifndef EXAMPLE_CAPTIONS_HPP
#define EXAMPLE_CAPTIONS_HPP

#include "object.hpp"

#include <string>

struct Font : Counted<Font> {
    std::string family = "serif";
};

void set_caption(Object &object, std::shared_ptr<const std::string> text,
                 const IntrusivePtr<Font> &font);
std::string caption_of(const Object &object);

#endif
