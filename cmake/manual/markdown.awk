# Prints the entries that header.awk read as docs/api.md.

function print_wrapped(prose, indent,    words, count, i, line) {
    count = split(mark_up(prose, "`", "`", "`", "`"), words, " ")
    line = words[1]
    for (i = 2; i <= count; i++) {
        if (length(line " " words[i]) > 100) {
            print line
            line = indent words[i]
        } else {
            line = line " " words[i]
        }
    }
    print line
}

function print_comment(e,    p) {
    for (p = 1; p <= parts[e]; p++) {
        if (!label[e, p] || !label[e, p - 1])
            print ""
        if (label[e, p])
            print_wrapped("- **" label[e, p] ":** " text[e, p], "  ")
        else
            print_wrapped(text[e, p], "")
    }
}

# The page's snippets are compiled as one file, so they keep the header's order.
END {
    print "<!-- Generated from include/assoc/assoc.h by the build target api_page. -->"
    print "# API\n"
    print "Include `<assoc/assoc.h>` and link with `-lassoc`. This text is also installed as `man 3 assoc`"
    print "and a man page for each call."
    print_comment(0)
    for (e = 1; e <= entries; e++) {
        printf "\n## `%s`\n\n```c\n%s```\n", name[e], code[e]
        print_comment(e)
    }
}
