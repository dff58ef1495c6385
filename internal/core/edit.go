package core

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"skein/internal/catalog"
	"skein/internal/config"
	"skein/internal/editor"
)

// ErrNoEditor reports that the person has yet to name an editor. Ask, and call SetEditor.
var ErrNoEditor = errors.New("no editor is set; name one with skein edit --set COMMAND, or set VISUAL or EDITOR")

// Editor returns the editor of the settings, else of $VISUAL, else of $EDITOR.
func (c *Core) Editor() (editor.Editor, error) {
	for _, choice := range []struct{ command, source string }{
		{c.Config.Editor, c.Env.Tilde(config.Path(c.Env))}, {c.Env.Get("VISUAL"), "$VISUAL"}, {c.Env.Get("EDITOR"), "$EDITOR"},
	} {
		if strings.TrimSpace(choice.command) != "" {
			found, err := editor.Parse(c.Env, choice.command)
			if err != nil {
				err = fmt.Errorf("%w (from %s); name another with skein edit --set COMMAND", err, choice.source)
			}
			return found, err
		}
	}
	return editor.Editor{}, ErrNoEditor
}

// SetEditor remembers an editor, if it can be run.
func (c *Core) SetEditor(command string) error {
	command = strings.TrimSpace(command)
	if _, err := editor.Parse(c.Env, command); err != nil {
		return err
	}
	if err := config.SetEditor(c.Env, command); err != nil {
		return fmt.Errorf("cannot remember the editor: %w", err)
	}
	c.Config.Editor = command
	return nil
}

// EditDir returns the folder to open for a session or, with nil, the current one.
func (c *Core) EditDir(s *catalog.Session) (string, error) {
	switch {
	case s == nil && c.Env.Dir == "":
		return "", errors.New("the current folder is gone")
	case s == nil:
		return c.Env.Dir, nil
	case s.CWD == "":
		return "", fmt.Errorf("%s does not record the folder of %s", s.Harness.Info().Title, s.ShortID)
	case !filepath.IsAbs(s.CWD), !isDir(s.CWD):
		return "", fmt.Errorf("the folder of %s is gone: %s", s.ShortID, s.CWD)
	}
	return s.CWD, nil
}
