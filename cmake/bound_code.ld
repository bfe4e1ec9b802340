/* Bounds a static library's code. The final link would do it too late, after joining it to other libraries' code. */
SECTIONS {
    cilc_code 0 : {
        HIDDEN(__start_cilc_code = .);
        *(cilc_code)
        HIDDEN(__stop_cilc_code = .);
    }
}
