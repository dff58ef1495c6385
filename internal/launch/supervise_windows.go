package launch

import "errors"

var errNoPanes = errors.New("panes need tmux, which does not run on Windows; use skein in WSL")

func makePipe(string) error { return errNoPanes }

// Supervise fails, since Windows has no tmux.
func Supervise(Order, func()) (Exit, error) { return Exit{}, errNoPanes }
