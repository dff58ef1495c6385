package redact

import "strings"

// prefixed finds a token whose prefix occurs in nothing else.
func prefixed(minBody int, body class) finder {
	return func(text string, prefix span) span {
		if body.peek(text, prefix.end)-prefix.end < minBody {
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

// curlUser finds the password in curl -u user:password.
func curlUser(text string, flag span) span {
	if byteAt(text, flag.start-1) != ' ' || !strings.Contains(text[max(0, flag.start-2*window):flag.start], "curl ") {
		return span{}
	}
	colon := flag.end + quoteAt(text, flag.end)
	colon = (base64URL | dot).peek(text, colon)
	if byteAt(text, colon) == '@' {
		colon = (base64URL | dot).peek(text, colon+1)
	}
	if byteAt(text, colon) != ':' || isReference(text[colon+1:bareEnd(upTo(text, colon+window), colon+1)]) {
		return span{}
	}
	return span{colon + 1, bareEnd(text, colon+1)}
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
