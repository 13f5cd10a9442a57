# Writes the entries that header.awk read as man pages in `directory`: one for each call, and
# one named `overview` for the rest. `version` and `date` go in the footer.

BEGIN {
    header = ARGV[1]
    sub(/.*\//, "", header)
    library = overview
    gsub(/_/, "\\-", library)
}

function put(line) {
    print line > page
}

# The first clause of an entry's comment that says what it does.
function summary(e,    clause) {
    clause = text[e, 1]
    sub(/^(libassoc|For [^.:]*)[.:] /, "", clause)
    sub(/([.:;]( |$)|, (or|then|in|for|so|never) ).*/, "", clause)
    gsub(/`/, "", clause)
    return tolower(substr(clause, 1, 1)) substr(clause, 2)
}

function put_code(lines) {
    gsub(/\\/, "\\e", lines)
    gsub(/-/, "\\-", lines)
    put(".EX\n" lines ".EE")
}

function put_comment(e,    p) {
    for (p = 1; p <= parts[e]; p++) {
        if (label[e, p])
            put(".TP 11\n.B " label[e, p])
        else if (p > 1)
            put(".PP")
        put("\\&" mark_up(text[e, p], "\\%\\fI", "\\fR", "\\%\\fB", "\\fR"))
    }
}

function begin_page(title, e) {
    page = directory "/" title ".3"
    put(".TH " toupper(title) " 3 " date " \"libassoc " version "\" \"libassoc manual\"\n.ad l")
    put(".SH NAME\n" title " \\- " summary(e))
    put(".SH SYNOPSIS")
    put_code("#include <assoc/" header ">\n" (e ? "\n" code[e] : ""))
    put(".PP\nLink with \\fB\\-l" library "\\fR.")
    put(".SH DESCRIPTION")
    put_comment(e)
}

END {
    for (e = 1; e <= entries; e++) {
        if (is_call[e]) {
            begin_page(name[e], e)
            put(".SH SEE ALSO\n.BR " overview " (3)")
            close(page)
        }
    }

    begin_page(overview, 0)
    put(".SH CALLS")
    for (e = 1; e <= entries; e++)
        if (is_call[e])
            put(".TP 4\n.BR " name[e] " (3)\n" summary(e))
    put(".SH TYPES AND CONSTANTS")
    for (e = 1; e <= entries; e++) {
        if (!is_call[e]) {
            put(".SS " name[e])
            put_code(code[e])
            if (parts[e])
                put(".PP")
            put_comment(e)
        }
    }
}
