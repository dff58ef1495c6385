package bindings

// A popup runs its words with no shell of the person's, so these hold for fish too.
// -EE keeps it open on an error, so that the message can be read; 130 is Esc.
func popup(key, note, size, args string) string {
	return `bind-key -N 'skein: ` + note + `' ` + key + ` display-popup -EE ` + size + ` -d '#{pane_current_path}' ` +
		`sh -c 'unset TMUX_PANE; skein ` + args + ` || [ $? = 130 ]'`
}

// Only the pane's id, which tmux makes, reaches the shell.
func onPane(key, note, action string) string {
	return `bind-key -N 'skein: ` + note + `' ` + key + ` run-shell -b "skein ` + KeyCommand + ` ` + action + ` '#{pane_id}'"`
}

func tmuxBindings() []binding {
	const large, small = "-w 90% -h 85%", "-w 70% -h 50%"
	return []binding{
		{"browser", "prefix g: the browser, in a popup", popup("g", "browse sessions", large, "--popup")},
		{"agents", "prefix a: its Agents tab", popup("a", "agents", large, "--popup --agents")},
		{"fork", "prefix F: fork the agent in this pane", onPane("F", "fork this pane", "fork")},
		{"parent", "prefix P: go to its parent", onPane("P", "go to the parent", "parent")},
		{"notes", "prefix N: its notes", popup("N", "notes", small, "--popup --notes .")},
		{"edit", "prefix e: this pane's folder in the editor", popup("e", "edit this folder", large, "edit")},
		{"borders", "Show names on the borders of your own windows too, once skein opens a pane in one", "set-option -g @skein_borders on"},
		{"status", "Count the agents that need you in the status line", `if-shell -F '#{m:*skein agents*,#{status-left}#{status-right}}' '' {
  set-option -gF status-right-length '#{e|+:#{status-right-length},14}'
  set-option -gF status-right '##(skein agents --status)#{status-right}'
}`},
	}
}
