package tmux

import (
	"context"
	"crypto/rand"
	"errors"
	"regexp"
	"strconv"
	"strings"
)

type field struct {
	format string
	into   any
}

func (p *Pane) fields() []field {
	return []field{
		{"#{socket_path}", &p.Socket}, {"#{pid}.#{start_time}", &p.Server}, {"#{pane_id}", &p.ID},
		{"#{session_name}", &p.Session}, {"#{session_id}", &p.SessionID}, {"#{window_id}", &p.Window}, {"#{window_name}", &p.WindowName},
		{"#{window_index}", &p.WindowIndex}, {"#{pane_index}", &p.Index}, {"#{window_layout}", &p.Layout},
		{"#{pane_pid}", &p.PID}, {"#{pane_current_path}", &p.Dir}, {"#{pane_title}", &p.Title},
		{"#{pane_width}", &p.Width}, {"#{pane_height}", &p.Height}, {"#{pane_dead}", &p.Dead}, {"#{pane_in_mode}", &p.InMode},
		{"#{&&:#{pane_active},#{window_active_clients}}", &p.Watched}, {"#{cursor_x}", &p.CursorX}, {"#{cursor_y}", &p.CursorY},
		{"#{window_zoomed_flag}", &p.Zoomed}, {"#{" + privateOption + "}", &p.Private}, {"#{automatic-rename}", &p.AutoNamed},
		{"#{==:#{pane-border-status},off}", &p.Borderless}, {"#{<:#{version},3.3}", &p.sharesBorderFormat},
		{"#{==:#{version},3.4}", &p.dollarsEscaped},
		{"#{" + launchOption + "}", &p.Launch}, {"#{" + labelOption + "}", &p.Label}, {"#{==:#{" + BordersOption + "},on}", &p.OwnsBorders},
	}
}

// paneFormat returns the format that describes a pane, and the text that parts its fields.
func paneFormat() (separator, format string) {
	separator = "<" + rand.Text()[:12] + ">" // titles and paths may hold anything that could be foreseen
	for _, f := range new(Pane).fields() {
		format += separator + f.format
	}
	return separator, format + separator
}

// describe runs a command that takes a format as its last word, and reads a pane from each answer.
func (s Server) describe(ctx context.Context, dir string, build func(format string) command, then ...command) ([]Pane, error) {
	separator, format := paneFormat()
	out, err := s.call(ctx, dir, "", append([]command{build(format)}, then...)...)
	if err != nil {
		return nil, err
	}
	panes, _, err := parsePanes(out, separator)
	return panes, err
}

func (s Server) describeOne(ctx context.Context, dir string, build func(format string) command, then ...command) (Pane, error) {
	panes, err := s.describe(ctx, dir, build, then...)
	if err != nil {
		return Pane{}, err
	}
	if len(panes) == 0 || panes[0].ID == "" {
		return Pane{}, ErrNoPane
	}
	return panes[0], nil
}

// parsePanes also returns the output that follows each pane's description.
func parsePanes(out, separator string) (panes []Pane, rests []string, err error) {
	for values := strings.Split(out, separator)[1:]; len(values) > 0; {
		var pane Pane
		fields := pane.fields()
		if len(values) <= len(fields) {
			return nil, nil, errors.New("tmux cut its answer short")
		}
		for i, f := range fields {
			switch into := f.into.(type) {
			case *string:
				*into = values[i]
			case *int:
				*into, _ = strconv.Atoi(values[i]) // an unset option is empty
			case *bool:
				*into = values[i] != "" && values[i] != "0"
			}
		}
		pane.unescape()
		panes, rests, values = append(panes, pane), append(rests, values[len(fields)]), values[len(fields)+1:]
	}
	return panes, rests, nil
}

// unescape gives each text as it was meant.
func (p *Pane) unescape() {
	if p.dollarsEscaped {
		escaped := regexp.MustCompile(`\\(\$[A-Za-z_{])`)
		for _, f := range p.fields() {
			if text, ok := f.into.(*string); ok {
				*text = escaped.ReplaceAllString(*text, "$1")
			}
		}
	}
	p.Label, p.Session, p.WindowName = strings.ReplaceAll(p.Label, "##", "#"), plainName(p.Session), plainName(p.WindowName)
}

// plainName undoes the escapes that tmux keeps in a name: those of \ and $, and of any run of # before a [.
func plainName(stored string) string {
	parts := strings.Split(strings.NewReplacer(`\\`, `\`, `\$`, "$").Replace(stored), "[")
	for i, part := range parts[:len(parts)-1] {
		hashes := len(part) - len(strings.TrimRight(part, "#"))
		parts[i] = part[:len(part)-hashes/2]
	}
	return strings.Join(parts, "[")
}
