# From the API listing, writes a test that calls each function with null pointers and null handles.
BEGIN {
    FS = "[(),] *"
    print "#include \"check.h\""
    print "#define EXPECTED (status == PICK3D_NULL_POINTER ? PICK3D_NULL_POINTER : PICK3D_STALE_HANDLE)"
    print "void test_every_function(void) {\npick3d_status status;"
}
/^struct pick3d_/ { split($0, words, " "); is_struct[words[2]] = 1 }
/^pick3d_status / {
    name = substr($1, length("pick3d_status ") + 1)
    call = name "("
    for (i = 2; i < NF; i++) {
        split($i, words, " ")
        call = call (i > 2 ? ", " : "") (words[1] in is_struct && $i !~ /\*/ ? "(" words[1] "){0}" : "0")
    }
    print "status = " call ");"
    if (name ~ /_destroy$/) print "OK(status);"
    else print "check_status(status, EXPECTED, \"" name ": \", __FILE__, __LINE__);"
}
END { print "}" }
