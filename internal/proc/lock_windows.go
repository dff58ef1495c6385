package proc

import "skein/internal/dirscan"

// Lock learns nothing: Windows shows a lock only to one who tries to take it,
// and that could lock its owner out.
func (t *Table) Lock(dirscan.File) Lock { return Lock{} }
