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
	i, separated := valueOfHeader(text, name)
	if !separated {
		return span{}
	}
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
	const longest, mostPlain = 4096, 32 // the bytes of one cookie, and how many in a row may hold no secret
	i, _ := valueOfHeader(text, name)
	for plain := 0; plain < mostPlain; i, plain = blank.peek(text, i+1), plain+1 {
		sign := (base64URL | dot).peek(text, i)
		if sign == i || !oneOf(byteAt(text, sign), "=;") {
			break
		}
		if i = sign; text[sign] == '=' {
			i += 1 + quoteAt(text, sign+1)
		}
		if isSessionValue(text, i) {
			value := credentialAt(text, i, func(string) bool { return true })
			secret, i, plain = span{cmp.Or(secret.start, i), value.end}, value.end, 0
		}
		rest, _, more := strings.Cut(upTo(text, i+longest)[i:], ";")
		if i += len(rest); !more || strings.Contains(rest, "\n") {
			break
		}
	}
	return secret
}

// valueOfHeader passes over what may stand between a header's name and its value, in HTTP, JSON or code.
func valueOfHeader(text string, name span) (i int, separated bool) {
	if i = name.end + quoteAt(text, name.end); byteAt(text, i) == ']' {
		i++
	}
	i = blank.peek(text, i)
	if separated = oneOf(byteAt(text, i), ":=,"); separated {
		i = blank.peek(text, i+1)
	}
	return i + quoteAt(text, i), separated
}

// isSessionValue allows for a short prefix in percent-encoding, as in s%3A.
func isSessionValue(text string, start int) bool {
	end := credential.peek(text, start)
	if byteAt(text, end) == '%' {
		end = credential.peek(text, end+1)
	}
	return end-start >= 16 && looksRandom(text[start:end])
}
