# Reads a public header into entries, which markdown.awk or man.awk then prints.
#
# An entry is a comment and the declarations up to the next blank line. Entry 0 is the comment that
# opens the file, and the last ends with the exported names. For entry e:
#   name[e], code[e], is_call[e]
#   parts[e]                  how many paragraphs its comment has
#   text[e, p], label[e, p]   a paragraph, and its "Status", "Progress" and so on, if any

BEGIN {
    entry = 0
    CALL = "(assoc|objc)_[A-Za-z_]+"
    NAME = "(assoc|ASSOC|objc|OBJC)_[A-Za-z_]+"
    DEFINES = "(#define |\n    )"
    LABEL = "(Status|Progress|Ordering|Callbacks|Messages): +"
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

# A later comment with no declaration is about the header itself, and is dropped.
function end_entry(    p) {
    if (code[entry] != "" || !entry) {
        entry++
    } else {
        for (p = parts[entry]; p; p--)
            text[entry, p] = label[entry, p] = ""
        parts[entry] = 0
    }
    in_paragraph = 0
}

# The function or type that a declaration names. Failing that, its constants' common prefix, or else
# the first of them.
function name_of(declaration,    lines, first, prefix) {
    gsub(/\/\*[^\n]*/, "", declaration)
    if (match(declaration, CALL "[()]") || match(declaration, CALL ";"))
        return substr(declaration, RSTART, RLENGTH - 1)
    match(declaration, NAME)
    first = substr(declaration, RSTART, RLENGTH)
    match(first, /^[A-Z]+_[A-Z]+/)
    prefix = substr(first, 1, RLENGTH)
    lines = gsub(DEFINES NAME, "&", declaration)
    if (lines == 1)
        return first
    if (prefix != "" && gsub(DEFINES prefix, "&", declaration) == lines)
        return prefix "_*"
    return first ", ..."
}

# Wraps `quoted` words, and the library's names outside them, in the given marks.
function mark_up(prose, quote_open, quote_close, name_open, name_close,    result, word) {
    while (match(prose, "`[^`]*`|" NAME)) {
        word = substr(prose, RSTART, RLENGTH)
        word = gsub(/`/, "", word) ? quote_open word quote_close : name_open word name_close
        result = result substr(prose, 1, RSTART - 1) word
        prose = substr(prose, RSTART + RLENGTH)
    }
    return result prose
}

/^#pragma GCC visibility pop/ { exit }
# The manual shows what a C compiler sees.
/^#ifdef __swift__/, /^#else/ { next }

/^\/\*/ || in_comment {
    in_comment = !/\*\/$/
    add_comment_line($0)
    next
}
/^#ifndef/ { end_entry() }
/^(#(if|endif|include|import|pragma|define [A-Z_]+_H$)|extern "C"|}$)/ { next }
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
