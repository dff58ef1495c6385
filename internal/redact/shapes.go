package redact

import (
	"cmp"
	"strings"
)

// prefixed finds a token whose prefix occurs in nothing else.
func prefixed(minBody int, body class) finder {
	return func(text string, prefix span) span {
		if end := body.peek(text, prefix.end); end-prefix.end < minBody && !continues(text, end, minBody-(end-prefix.end)) {
			return span{}
		}
		return span{prefix.start, dot.back(text, body.skip(text, prefix.end), prefix.end)}
	}
}

// ambiguous finds a token whose prefix also occurs in names, as "sk-" does in "task-runner".
func ambiguous(minBody int, body class) finder {
	token := prefixed(minBody, body)
	return func(text string, prefix span) span {
		if !startsWord(text, prefix.start) {
			return span{}
		}
		if (letter|digit).peek(text, prefix.end)-prefix.end < minBody && !looksRandom(text[prefix.end:body.peek(text, prefix.end)]) {
			return span{}
		}
		return token(text, prefix)
	}
}

func awsKeyID(text string, prefix span) span {
	end := (upper | digit).peek(text, prefix.end)
	if end-prefix.end != 16 || !startsWord(text, prefix.start) || lower.at(text, end) {
		return span{}
	}
	// The console's CSV file has the secret key in the next column, without a name.
	if oneOf(byteAt(text, end), ",:\t ") && base64Std.peek(text, end+1) == end+41 && isMinted(text[end+1:end+41]) {
		end += 41
	}
	return span{prefix.start, end}
}

// jwt starts from the payload and looks back for the header. The dot before the payload bounds that search.
func jwt(text string, payload span) span {
	start := base64URL.back(text, payload.start, 0)
	header := strings.Index(text[start:payload.start], "eyJ")
	if header < 0 || payload.start-start-header < 10 {
		return span{}
	}
	return span{start + header, dot.back(text, (base64URL|dot|equals).skip(text, payload.end), payload.end)}
}

// urlPassword finds the password in scheme://user:password@host. An unescaped @ or slash may be part of it.
func urlPassword(text string, scheme span) span {
	colon := scheme.end
	for (base64URL|dot).at(text, colon) || oneOf(byteAt(text, colon), "%+@${}") {
		colon++
	}
	if byteAt(text, colon) != ':' {
		return span{}
	}
	start, end := colon+1, 0
	for i := start; i < len(text) && text[i] > ' ' && !oneOf(text[i], "\"`\\"); i++ {
		if text[i] == '@' {
			end = i
		} else if oneOf(text[i], "/?#,'") && (end > 0 || digit.peek(text, start) == i || isReference(text[start:i])) ||
			strings.HasPrefix(text[i:], "://") {
			break // past the host, or what followed the colon was a port
		}
	}
	if end <= start || isReference(text[start:end]) {
		return span{}
	}
	return span{start, end}
}

// urlToken finds the token in scheme://token@host, as git remotes and error trackers have it.
func urlToken(text string, scheme span) span {
	end := base64URL.peek(text, scheme.end)
	if byteAt(text, end) != '@' || end-scheme.end < 32 || !looksRandom(text[scheme.end:end]) {
		return span{}
	}
	return span{scheme.end, end}
}

// dsnPassword finds the password in user:password@tcp(host), as Go's MySQL driver has it.
func dsnPassword(text string, at span) span {
	from := max(at.start-window, 0)
	from += strings.LastIndexAny(text[from:at.start], " \t\n\"'`=") + 1
	_, password, _ := strings.Cut(text[from:at.start], ":")
	if password == "" || isReference(password) {
		return span{}
	}
	return span{at.start - len(password), at.start}
}

const credential = base64URL | base64Std | dot

// credentialAt finds the value of an HTTP authorization scheme at i, if plausible accepts its beginning.
func credentialAt(text string, i int, plausible func(string) bool) span {
	i = blank.peek(text, i)
	if !plausible(text[i:credential.peek(text, i)]) {
		return span{}
	}
	end := credential.skip(text, i)
	for oneOf(byteAt(text, end), "~%|:") && credential.at(text, end+1) {
		end = credential.skip(text, end+1)
	}
	return span{i, dot.back(text, end, i+1)}
}

func bearer(text string, scheme span) span {
	return credentialAt(text, scheme.end, func(s string) bool {
		return len(s) >= 12 && (looksRandom(s) || len(s) >= 16 && classesIn(s)&digit != 0) || letter.skip(s, 0) >= 24
	})
}

// authorization finds the value of an Authorization header, after its scheme if it has one.
func authorization(text string, name span) span {
	i := name.end + quoteAt(text, name.end)
	if byteAt(text, i) == ']' {
		i++
	}
	if i = blank.peek(text, i); !oneOf(byteAt(text, i), ":=,") {
		return span{}
	}
	i = blank.peek(text, i+1)
	i += quoteAt(text, i)
	scheme := letter.peek(text, i)
	for _, known := range [...]string{"bearer", "basic", "token", "bot", "apikey", "negotiate", "ntlm"} {
		if strings.EqualFold(text[i:scheme], known) && blank.at(text, scheme) {
			return credentialAt(text, scheme, func(s string) bool {
				isWord := classesIn(s)&^(lower|dot) == 0 && len(s) < 16
				return len(s) >= 6 && !isWord && !isPlaceholder(s)
			})
		}
	}
	return credentialAt(text, i, func(s string) bool { return len(s) >= 20 && looksRandom(s) })
}

// cookies finds the random values in a Cookie or Set-Cookie header, from the first to the last.
func cookies(text string, name span) (secret span) {
	i := name.end + quoteAt(text, name.end)
	if oneOf(byteAt(text, i), ":=,") {
		i++
	}
	i = blank.peek(text, i)
	for i += quoteAt(text, i); i < max(name.end, secret.end)+4*window; i = blank.peek(text, i+1) {
		sign := (base64URL | dot).peek(text, i)
		if sign == i || byteAt(text, sign) != '=' {
			break
		}
		start := sign + 1 + quoteAt(text, sign+1)
		value := credentialAt(text, start, func(string) bool { return !blank.at(text, start) && isSessionValue(text, start) })
		if i = start; value.end > 0 {
			secret, i = span{cmp.Or(secret.start, start), value.end}, value.end
		}
		for end := i + window; i < min(end, len(text)) && !oneOf(text[i], ";\n"); {
			i++
		}
		if byteAt(text, i) != ';' {
			break
		}
	}
	return secret
}

// isSessionValue allows for a short prefix in percent-encoding, as in s%3A.
func isSessionValue(text string, start int) bool {
	end := credential.peek(text, start)
	if byteAt(text, end) == '%' {
		end = credential.peek(text, end+1)
	}
	return end-start >= 16 && looksRandom(text[start:end])
}
