package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"skein/internal/core"
	"skein/internal/safetext"
	"skein/internal/term"
)

// form asks for a few values. Enter accepts them all.
type form struct {
	scroller
	title, verb string
	inputs      []*input
	// submit closes the form, unless it returns an error for the person to put right.
	submit  func() (tea.Cmd, error)
	problem error
}

// input is a line of text or, with choices, one of those.
type input struct {
	field
	label, placeholder string
	choices            []string
}

func textInput(label, value, placeholder string) *input {
	in := &input{label: label, placeholder: placeholder}
	in.set(value)
	return in
}

// choiceInput starts at value if that is a choice, else at the first.
func choiceInput(label, value string, choices ...string) *input {
	in := textInput(label, choices[max(0, slices.Index(choices, value))], "")
	in.choices = choices
	return in
}

func (in *input) cycle(by int) {
	in.set(in.choices[(slices.Index(in.choices, in.String())+by+len(in.choices))%len(in.choices)])
}

func (f *form) press(m *model, key tea.KeyPressMsg) (cmd tea.Cmd) {
	name, in := nameOf(key), f.inputs[f.at]
	delta, moves := step(name, 2)
	switch f.problem = nil; {
	case leaves(name):
		m.dialog = nil
	case name == "enter" && m.stillBusy() != nil: // closing would lose what was typed
		f.problem = m.stillBusy()
	case name == "enter":
		m.dialog = nil
		if cmd, f.problem = f.submit(); f.problem != nil {
			m.dialog = f
		}
	case moves, name == "tab", name == "shift+tab":
		f.at = (f.at + delta + count(name == "tab") - count(name == "shift+tab") + len(f.inputs)) % len(f.inputs)
	case in.choices == nil:
		in.edit(key)
	case name == "left":
		in.cycle(-1)
	case name == "right", name == "space":
		in.cycle(1)
	}
	return cmd
}

func (f *form) draw(_ *model, width, height int) sheet {
	s, labels := sheet{title: f.title, hint: "enter " + f.verb + " · esc cancel"}, 0
	if len(f.inputs) > 1 {
		s.hint += " · tab next"
	}
	for _, in := range f.inputs {
		labels = max(labels, len(in.label)+2)
	}
	var problem []string
	if f.problem != nil {
		problem = wrapped(term.Red, safetext.Line(core.WithoutFlags(f.problem)), width, 2)
	}
	visible := max(height-len(problem), 1)
	f.settle(len(f.inputs), visible)
	for i, in := range f.inputs[f.top:min(len(f.inputs), f.top+visible)] {
		text, x := in.view(width-labels, in.placeholder)
		colour := term.Dim
		if f.top+i == f.at {
			colour = strong
		}
		if in.choices != nil {
			text = paint(colour, "‹ ") + in.String() + paint(colour, " ›")
		} else if f.top+i == f.at {
			s.cursor = tea.NewCursor(labels+x, i)
		}
		s.lines = append(s.lines, paint(colour, pad(in.label, labels))+text)
	}
	shown := len(s.lines)
	s.lines = append(s.lines, problem...)
	s.click = func(line int) tea.Cmd {
		if line < shown {
			if f.at = f.top + line; f.inputs[f.at].choices != nil {
				f.inputs[f.at].cycle(1)
			}
		}
		return nil
	}
	return s
}

// ask opens a form of one line.
func (m *model) ask(title, verb string, in *input, submit func(text string) (tea.Cmd, error)) {
	m.dialog = &form{title: title, verb: verb, inputs: []*input{in}, submit: func() (tea.Cmd, error) { return submit(in.String()) }}
}
