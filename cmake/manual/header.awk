# Reads a public header into entries, which markdown.awk or man.awk then prints.
#
# An entry is a comment and the declarations up to the next blank line. Entry 0 is the comment that
# opens the file. For entry e:
#   name[e], code[e], is_call[e]
#   parts[e]                  how many paragraphs its comment has
#   text[e, p], label[e, p]   a paragraph, and its "Status", "Progress" and so on, if any

BEGIN {
    entry = 0
    LABEL = "(Status|Progress|Ordering|Callbacks): +"
}

function add_comment_line(line,    part) {
    sub(/ ?\*\/$/, "", line)
    line = substr(line, 4)
    if (line == "") {
        in_paragraph = 0
        return
    }
    if (match(line, "^" LABEL)) {
        label[entry, ++parts[entry]] = substr(line, 1, index(line, ":") - 1)
        line = substr(line, RLENGTH + 1)
    } else if (!in_paragraph) {
        parts[entry]++
    }
    in_paragraph = 1
    sub(/^ +/, "", line)
    part = parts[entry]
    text[entry, part] = text[entry, part] (text[entry, part] == "" ? "" : " ") line
}

function end_entry() {
    if (code[entry] != "" || parts[entry])
        entry++
    in_paragraph = 0
}

# The function or type that a declaration names; failing that, its constants' common prefix.
function name_of(declaration,    prefix) {
    gsub(/\/\*[^\n]*/, "", declaration)
    if (match(declaration, /assoc_[a-z_]+[()]/) || match(declaration, /assoc_[a-z_]+;/))
        return substr(declaration, RSTART, RLENGTH - 1)
    match(declaration, /ASSOC_[A-Z_]+/)
    prefix = substr(declaration, RSTART, RLENGTH)
    if (gsub(/ASSOC_/, "", declaration) > 1 && match(prefix, /^ASSOC_[A-Z]+_/))
        return substr(prefix, 1, RLENGTH) "*"
    return prefix
}

# Wraps `quoted` words, and the library's names outside them, in the given marks.
function mark_up(prose, quote_open, quote_close, name_open, name_close,    result, word) {
    while (match(prose, /`[^`]*`|(assoc|ASSOC)_[A-Za-z_]+/)) {
        word = substr(prose, RSTART, RLENGTH)
        word = gsub(/`/, "", word) ? quote_open word quote_close : name_open word name_close
        result = result substr(prose, 1, RSTART - 1) word
        prose = substr(prose, RSTART + RLENGTH)
    }
    return result prose
}

/^\/\*/ || in_comment {
    in_comment = !/\*\/$/
    add_comment_line($0)
    next
}
/^#ifndef/ { end_entry() }
/^(#(if|endif|include|pragma|define [A-Z_]+_H$)|extern "C"|}$)/ { next }
/^$/ { end_entry(); next }
{ code[entry] = code[entry] $0 "\n" }

END {
    end_entry()
    entries = entry - 1
    for (entry = 1; entry <= entries; entry++) {
        name[entry] = name_of(code[entry])
        is_call[entry] = code[entry] !~ /^(typedef|enum|#)/
    }
}
