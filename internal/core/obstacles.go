package core

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"skein/internal/catalog"
)

// Obstacles say why each thing cannot be done with a session. Nil is no reason known before trying.
type Obstacles struct {
	Resume  error // also if it is running
	Move    error // resume it in another folder
	Command error // spell the command that resumes it
	Derive  error // fork or compact it
	Carry   error
	Edit    error
	Parent  error
	Record  error // name it, or keep notes on it
	Keep    error
}

// Obstacles checks a session, and changes nothing.
func (c *Core) Obstacles(s *catalog.Session) (o Obstacles) {
	installed := c.CanLaunch(s.Harness, Beside)
	_, o.Carry = c.launchDir(s, "")
	_, o.Command = c.checkResume(s, LaunchOptions{Force: true})
	_, o.Resume = c.checkResume(s, LaunchOptions{})
	_, o.Move = c.checkResume(s, LaunchOptions{Dir: c.Env.Home()})
	_, o.Edit = c.EditDir(s)
	o.Resume, o.Move, o.Derive = cmp.Or(o.Resume, installed), cmp.Or(o.Move, installed), cmp.Or(o.Carry, installed)
	o.Parent, o.Record, o.Keep = NoParent(s), c.StoreProblem(), cannotKeep(s.Harness)
	return o
}

// NoParent says why a session has no parent to go to, and is nil if it has one.
func NoParent(s *catalog.Session) error {
	switch {
	case s.ParentID == "":
		return errors.New("this session is no fork")
	case s.Parent == nil:
		return fmt.Errorf("its parent, %s, is no longer on record", idStart(s.ParentID))
	}
	return nil
}

// AllBlocked is the obstacles of a session with which nothing can be done.
func AllBlocked(why error) Obstacles { return Obstacles{why, why, why, why, why, why, why, why, why} }

// WithoutFlags returns an error's cause without the advice to pass a flag, for a front end that has none.
func WithoutFlags(err error) string {
	text := err.Error()
	if at := strings.LastIndex(text, "; "); at > 0 && strings.Contains(text[at:], " --") {
		return text[:at]
	}
	return text
}
