/* Drops DWARF from a relocatable link, in which ld.lld ignores --strip-debug. */
SECTIONS { /DISCARD/ : { *(.debug_*) } }
