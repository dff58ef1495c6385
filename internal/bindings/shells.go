package bindings

const (
	aboutBrowser = "Alt-K: search your sessions for what is typed, and put the chosen one's resume command on the line"
	aboutAgents  = "Alt-J: the Agents tab"
)

func bashBindings() []binding {
	bind := func(key, function string) string {
		return `if [[ $- == *i* ]]; then
  bind -m emacs -x '"\e` + key + `": ` + function + `'
  bind -m vi-insert -x '"\e` + key + `": ` + function + `'
fi`
	}
	return []binding{
		{"browser", aboutBrowser, `__skein_browse() {
  local chosen
  chosen=$(skein --print --query="$READLINE_LINE") && [[ -n $chosen ]] || return 0
  READLINE_LINE=$chosen
  READLINE_POINT=${#chosen}
}
` + bind("k", "__skein_browse")},
		{"agents", aboutAgents, `__skein_agents() { skein --popup --agents; }
` + bind("j", "__skein_agents")},
	}
}

func zshBindings() []binding {
	bind := func(key, widget string) string {
		return `if [[ -o interactive ]]; then
  zle -N ` + widget + `
  bindkey -M emacs '\e` + key + `' ` + widget + `
  bindkey -M viins '\e` + key + `' ` + widget + `
fi`
	}
	return []binding{
		{"browser", aboutBrowser, `skein-browse() {
  local chosen
  if chosen=$(skein --print --query="$BUFFER" </dev/tty) && [[ -n $chosen ]]; then
    BUFFER=$chosen
    CURSOR=$#BUFFER
  fi
  zle reset-prompt
}
` + bind("k", "skein-browse")},
		{"agents", aboutAgents, `skein-agents() {
  skein --popup --agents <$TTY
  zle reset-prompt
}
` + bind("j", "skein-agents")},
	}
}

func fishBindings() []binding {
	bind := func(key, function string) string {
		return `bind \e` + key + ` ` + function + `
bind -M insert \e` + key + ` ` + function
	}
	return []binding{
		{"browser", aboutBrowser, `function __skein_browse
    set -l typed (commandline)
    set -l chosen (skein --print --query="$typed" | string collect)
    test -n "$chosen"; and commandline --replace -- $chosen
    commandline --function repaint
end
` + bind("k", "__skein_browse")},
		{"agents", aboutAgents, `function __skein_agents
    skein --popup --agents
    commandline --function repaint
end
` + bind("j", "__skein_agents")},
	}
}
