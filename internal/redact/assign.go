package redact

import "strings"

// A confidence is how surely a name says that its value is a secret.
type confidence int

const (
	unrelated confidence = iota
	possible             // only a long, random value is a secret
	likely               // so is a shorter one that mixes letters and digits
	sure                 // any literal value is
)

// A namer judges a name by what comes before its keyword: "DB_" in DB_PASS.
type namer func(qualifier string) confidence

func certain(string) confidence { return sure }

func doubtful(string) confidence { return possible }

// ifQualified is for words that mean other things too: a lexer's token, a compiler's pass, $PWD.
func ifQualified(qualifier string) confidence {
	if endsInAny(qualifier, "api", "access", "auth", "refresh", "bearer", "bot", "secret", "private", "session",
		"github", "gh", "gitlab", "slack", "npm", "hf", "vault", "db", "mysql", "pg", "redis", "smtp", "mail", "admin", "ssh") {
		return sure
	}
	return likely
}

// passName leaves out the PASS of test runners.
func passName(qualifier string) confidence {
	if qualifier == "" || strings.HasSuffix(qualifier, " ") {
		return unrelated
	}
	return ifQualified(qualifier)
}

// keyName leaves out the keys of maps, caches and lists, and public keys.
func keyName(qualifier string) confidence {
	switch {
	case endsInAny(qualifier, "api", "secret", "access", "auth", "account", "subscription"):
		return sure
	case endsInAny(qualifier, "private", "signing", "encryption", "master", "license", "client"):
		return likely
	case strings.HasSuffix(qualifier, "_") && classesIn(qualifier)&lower == 0 && !endsInAny(qualifier, "public", "cache"):
		return possible
	}
	return unrelated
}

func endsInAny(qualifier string, words ...string) bool {
	qualifier = qualifier[:(underscore|dash|dot|blank).back(qualifier, len(qualifier), 0)]
	for _, w := range words {
		if hasSuffixFold(qualifier, w) {
			return true
		}
	}
	return false
}

// An assignment is a name, a separator and the place where a value starts.
type assignment struct {
	text  string
	name  span
	form  form
	value int
}

type form int

const (
	tight   form = iota // name=value: shell, env files, queries, keyword arguments
	spaced              // name = value: source code, INI
	colon               // name: value: YAML, JSON, struct literals, prose
	flag                // --name value
	element             // <name>value</name>: Maven's settings
)

// assigned finds the value given to a name that ends in the rule's keyword.
func assigned(judge namer) finder {
	return func(text string, keyword span) span {
		a := assignment{text: text, name: span{keyword.start, nameEnd(text, keyword.end)}}
		if identifier.at(text, a.name.end) {
			return span{}
		}
		a.name.start = base64URL.back(text, keyword.start, keyword.start-window/2)
		if a.name.start < keyword.start && escapedSpace(text, a.name.start-1) {
			a.name.start++
		}
		separated, near := a.parseSeparator(), mintedAfter(text, a.name.end)
		if !separated && near.end == 0 {
			return span{}
		}
		qualifier := text[a.name.start:keyword.start]
		if qualifier == "" && byteAt(text, keyword.start-1) == ' ' { // "API key: ..."
			qualifier = text[letter.back(text, keyword.start-1, keyword.start-window/2):keyword.start]
		}
		level := judge(qualifier)
		if separated && level != unrelated {
			if secret := a.literal(level); secret.end > 0 {
				return secret
			}
		}
		if level == sure {
			return near
		}
		return span{}
	}
}

// nameEnd passes over the endings that leave a name's meaning alone: PASSWORD_2, SECRET_KEY_BASE, credentials.
func nameEnd(text string, i int) int {
	if byteAt(text, i)|0x20 == 's' && byteAt(text, i-1)|0x20 == 'l' {
		return i + 1
	}
	if byteAt(text, i) != '_' {
		return digit.peek(text, i)
	}
	end := (letter | digit).peek(text, i+1)
	if digit.peek(text, i+1) == end {
		return end
	}
	for _, ending := range [...]string{"base", "value", "prod", "production", "staging", "dev", "old", "new", "confirmation"} {
		if strings.EqualFold(text[i+1:end], ending) {
			return end
		}
	}
	return i
}

func (a *assignment) parseSeparator() bool {
	text := a.text
	end := a.name.end + quoteAt(text, a.name.end)
	if end > a.name.end && byteAt(text, end) == ']' { // env["NAME"] = ...
		end++
	}
	i := blank.peek(text, end)
	c, next := byteAt(text, i), byteAt(text, i+1)
	switch {
	case (c == ':' || c == '?') && next == '=', c == '=' && next == '>':
		a.form, i = spaced, i+2
	case c == '=' && next != '=':
		if i == end && !blank.at(text, i+1) {
			a.form, a.value = tight, i+1
			return true
		}
		a.form, i = spaced, i+1
	case c == ':' && next != ':':
		a.form, i = colon, i+1
		if after := blank.peek(text, letter.peek(text, blank.peek(text, i))); after > i && strings.HasPrefix(text[after:], "= ") && blank.at(text, after-1) {
			a.form, i = spaced, after+1 // name: type = value
		}
	case c == '>' && i == a.name.end && byteAt(text, a.name.start-1) == '<':
		a.form, i = element, i+1
	case i > end && end == a.name.end && a.isFlag() && c != '-':
		a.form = flag
	case i > end && end == a.name.end && c == '\'' && text[a.name.start:end] == "PASSWORD": // SQL
		a.form = spaced
	case a.isEnv() && pairedValue(text, end) > 0:
		a.form, i = colon, pairedValue(text, end)
	default:
		return false
	}
	a.value = blank.peek(text, i)
	return true
}

// pairedValue returns the place after the "value:" that follows a name at i, as in Kubernetes' lists of variables, or 0.
func pairedValue(text string, i int) int {
	i = pastAny(text, i, ", \t\r\n\"\\")
	if !strings.HasPrefix(text[i:], "value") {
		return 0
	}
	if i += len("value"); byteAt(text, i+quoteAt(text, i)) != ':' {
		return 0
	}
	return i + quoteAt(text, i) + 1
}

func (a *assignment) isFlag() bool { return strings.HasPrefix(a.text[a.name.start:], "--") }

// isEnv reports whether the name is written like an environment variable.
func (a *assignment) isEnv() bool { return classesIn(a.text[a.name.start:a.name.end])&lower == 0 }

// fillsLine reports whether the assignment, ending at end, has its line to itself, as in YAML.
func (a *assignment) fillsLine(end int) bool {
	before := (blank | dash).back(a.text, a.name.start, a.name.start-window)
	after := blank.peek(a.text, end)
	return (oneOf(byteAt(a.text, before-1), "\x00\n\"+") || escapedSpace(a.text, before-2) || byteAt(a.text, before) == '\t') &&
		oneOf(byteAt(a.text, after), "\x00\r\n\\#\"")
}
