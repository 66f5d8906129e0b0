"""Mathematics as written: the term tree, its reader and its printers."""
