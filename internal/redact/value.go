package redact

import "strings"

// literal returns the assignment's value, if that is a secret.
func (a *assignment) literal(level confidence) span {
	if a.form == element {
		return a.enclosed(level)
	}
	if n := quoteAt(a.text, a.value); n > 0 {
		return a.quoted(n, level)
	}
	return a.bare(level)
}

// quoted judges a value that opens with a quote of n bytes.
func (a *assignment) quoted(n int, level confidence) span {
	text, start := a.text, a.value+n
	quote := text[a.value:start]
	end := quotedEnd(upTo(text, start+window), start, quote)
	v := text[start:end]
	if isReference(v) || isPlaceholder(v) || strings.HasPrefix(v, pemDashes) || isElided(v) {
		return span{}
	}
	// In print("password: ", x, "!") the quote closes a string, and what follows it is code.
	closed := strings.HasPrefix(text[end:], quote)
	if v[0] == ' ' || oneOf(v[0], ")]},;+") && !looksRandom(v) && (!closed || strings.Contains(v, " ") || oneOf(v[len(v)-1], ",+(:{")) {
		return span{}
	}
	if level != sure && !isGenerated(v, level) && (level != likely || !a.isEnv() || !isOpaque(v)) || level == sure && a.isLabel(v) {
		return span{}
	}
	return span{start, quotedEnd(text, start, quote)}
}

// enclosed judges the content of an XML element. Without a closing tag, the name is a placeholder in a usage line.
func (a *assignment) enclosed(level confidence) span {
	v, _, closed := strings.Cut(upTo(a.text, a.value+window)[a.value:], "</"+a.text[a.name.start:a.name.end]+">")
	if !closed || len(v) < 4 || strings.ContainsAny(v, "<\n") || isReference(v) || isPlaceholder(v) || level != sure && !isGenerated(v, level) {
		return span{}
	}
	return span{a.value, a.value + len(v)}
}

// quotedEnd returns the place of the closing quote, or the end of the line if there is none.
func quotedEnd(text string, i int, quote string) int {
	for ; i < len(text) && text[i] != '\n' && !strings.HasPrefix(text[i:], quote); i++ {
		if text[i] != '\\' {
			if len(quote) > 1 && text[i] == quote[len(quote)-1] {
				break // the string around the escaped one has ended
			}
			continue
		}
		// At this depth of escaping, a backslash in the value is len(quote) backslashes.
		n := 1
		for n < len(quote) && byteAt(text, i+n) == '\\' {
			n++
		}
		if n == len(quote) {
			if strings.HasPrefix(text[i+n:], quote) {
				n += len(quote) - 1
			}
			i += n
		}
	}
	return min(i, len(text))
}

// isLabel reports whether v only spells the name again, as in const headerAPIKey = "X-Api-Key".
func (a *assignment) isLabel(v string) bool {
	classes := classesIn(v)
	return len(v) < 3 || a.form != tight && classes&^(letter|underscore|dash|blank) == 0 && classes != lower &&
		hasSuffixFold(v, a.text[a.name.end-gramLen:a.name.end]) && classes&upper != 0 && classes&(underscore|dash|blank) != 0
}

// bare judges a value without quotes, which in source code is an expression and elsewhere a literal.
func (a *assignment) bare(level confidence) span {
	text := a.text
	end := bareEnd(upTo(text, a.value+window), a.value)
	whole := text[a.value:end]
	v := strings.TrimRight(whole, ",;)}].:")
	if len(v) < 4 || isReference(v) || isPlaceholder(v) || strings.HasPrefix(v, pemDashes) || isPath(v) || isElided(whole) {
		return span{}
	}
	inShell := a.isFlag() || a.form == tight && a.isEnv()
	var secret bool
	switch classes := classesIn(v); {
	case !inShell && (isExpression(whole) || a.namesItsLike(v)):
	case level != sure:
		secret = isGenerated(v, level) || level == likely && inShell && isOpaque(v)
	case a.form == flag:
		secret = classes&^letter != 0 || looksRandom(v) || a.fillsCommand(end)
	case inShell:
		secret = true
	case classes&^(letter|underscore|dash) != 0 || looksRandom(v):
		// A variable's name may hold a digit, but then mostly ends an argument or a field.
		secret = a.form == tight || len(v) >= 6 && (classes&^identifier != 0 || looksRandom(v) || !strings.HasSuffix(whole, ","))
	case a.form == tight:
		secret = v == whole || whole[len(v)] == ';'
	case a.form == colon:
		secret = v == whole && a.fillsLine(end)
	}
	if !secret {
		return span{}
	}
	end = bareEnd(text, a.value)
	return span{a.value, a.value + len(strings.TrimRight(text[a.value:end], ",;"))}
}

// namesItsLike reports whether v is a variable of the same sort, as in PrivateKey: testRSA2048PrivateKey.
func (a *assignment) namesItsLike(v string) bool {
	name := a.text[a.name.start:a.name.end]
	return classesIn(v)&^identifier == 0 && classesIn(v)&upper != 0 && len(name) > gramLen && hasSuffixFold(v, name)
}

// fillsCommand tells `--password hunter --host x` from `the --password flag is ...`.
func (a *assignment) fillsCommand(end int) bool {
	return !letter.at(a.text, blank.peek(a.text, end)) && !oneOf(a.text[end-1], ".,") && lower.at(a.text, a.value)
}

// bareEnd returns the end of an unquoted value: white space, a quote, or the next pair of a query or DSN.
func bareEnd(text string, i int) int {
	for ; i < len(text) && text[i] > ' ' && !escapedSpace(text, i); i++ {
		if n := quoteAt(text, i); n > 0 && (!identifier.at(text, i-1) || !(letter|digit).at(text, i+n)) {
			break
		}
		if oneOf(text[i], "&;,") {
			if key := (base64URL | blank | dot).peek(text, i+1); key > i+1 && byteAt(text, key) == '=' {
				break
			}
		}
	}
	return i
}

func isGenerated(v string, level confidence) bool {
	if strings.Contains(v, " ") || strings.Contains(v, "://") {
		return false
	}
	if level == possible {
		return len(v) >= 20 && looksRandom(v)
	}
	return len(v) >= 8 && looksRandom(v) || len(v) >= 12 && classesIn(v)&^base64URL == 0 && classesIn(v)&digit != 0
}

// isOpaque reports whether v is too long for a setting such as "yes" or "2".
func isOpaque(v string) bool {
	return len(v) >= 6 && classesIn(v)&letter != 0 && classesIn(v)&blank == 0 && !isPath(v)
}

// isElided reports whether v is only a key's prefix, as in "sk-ant-...".
func isElided(v string) bool {
	return len(v) < 16 && (strings.HasSuffix(v, "-...") || strings.HasSuffix(v, "_..."))
}

func isPath(v string) bool {
	if !strings.HasPrefix(strings.TrimLeft(v, "~."), "/") && !strings.HasPrefix(v[1:], `:\`) {
		return false
	}
	return classesIn(v)&(upper|digit) != upper|digit || strings.ContainsAny(v, `._-\`) || !looksRandom(v)
}

// isExpression recognises a call, an index, a selector, an address or a composite literal.
func isExpression(v string) bool {
	if oneOf(v[0], "([{") {
		return !looksRandom(v) || strings.ContainsAny(v[1:], "([{,")
	}
	if strings.HasPrefix(v, "-0x") {
		return true
	}
	v = strings.TrimLeft(v, "&*!^-<")
	end := (identifier | dot).skip(v, 0)
	if !(letter | underscore).at(v, 0) {
		return false
	}
	rest := v[end:]
	if oneOf(byteAt(rest, 0), "([{<") {
		return len(rest) == 1 || strings.ContainsAny(rest, ")]}>,") || classesIn(rest)&digit == 0
	}
	for name := range strings.SplitSeq(v[:end], ".") {
		if len(name) >= 16 && classesIn(name)&digit != 0 && looksRandom(name) {
			return false
		}
	}
	return strings.HasPrefix(rest, "::") || strings.HasPrefix(rest, "->") || strings.HasPrefix(rest, "?.") ||
		strings.Contains(strings.TrimRight(v[:end], "."), ".") && strings.Trim(rest, ",;)}]!:") == "" && !digit.at(v, strings.LastIndexByte(v[:end], '.')+1)
}

// isReference recognises what stands for a value: $VAR, ${VAR}, %s, {{ name }}, <name>, ****, or a mask.
func isReference(v string) bool {
	v = strings.TrimLeft(v, `\`)
	if strings.Trim(v, "*xX.…•-") == "" || strings.HasPrefix(v, marker[:len(marker)-1]) {
		return true
	}
	switch v[0] {
	case '$':
		name := v[1:identifier.skip(v, 1)]
		return oneOf(byteAt(v, 1), "{(") || len(name) == len(v)-1 && !looksRandom(name) ||
			len(name) > 1 && upper.at(name, 0) && classesIn(name)&lower == 0 || name == "env"
	case '%':
		return len(v) <= 3 || v[1] == '(' || v[len(v)-1] == '%' || escapedSpace(v, 2)
	case '{':
		return byteAt(v, 1) == '{' || v[len(v)-1] == '}'
	case '<':
		return v[len(v)-1] == '>' || classesIn(v[1:])&^(letter|dash|underscore) == 0
	case '#':
		return byteAt(v, 1) == '{'
	}
	return false
}

// isPlaceholder recognises types, constants and the words that documents put where a secret would go.
func isPlaceholder(v string) bool {
	for _, word := range [...]string{"true", "false", "null", "none", "undefined", "string", "bytes", "bool", "boolean", "text",
		"number", "required", "optional", "redacted", "bearer", "basic", "token", "inherit", "value"} {
		if strings.EqualFold(v, word) {
			return true
		}
	}
	return len(v) > 4 && strings.EqualFold(v[:4], "your") && classesIn(v)&digit == 0
}
