package redact

import "strings"

// isMinted is a stricter looksRandom, for text that little else marks as a secret. No hash passes it.
func isMinted(s string) bool {
	return len(s) >= 10 && classesIn(s)&letter == letter && classChanges(s)*4 >= len(s)
}

// mintedAt returns the word at i, if a machine made it and code does not go on from it.
func mintedAt(text string, i int) span {
	const body = base64URL | slash
	end := body.peek(text, i)
	if !isMinted(text[i:end]) || isPath(text[i:end]) {
		return span{}
	}
	end = equals.peek(text, body.skip(text, end))
	if oneOf(byteAt(text, end), "(:[") || identifier.at(text, end) || dot.at(text, end) && letter.at(text, end+1) {
		return span{}
	}
	return span{i, end}
}

// mintedAfter finds a value that is near its name in some syntax that parseSeparator does not know:
// ENV NAME value, setenv("NAME", "value"), a value on the next line, or prose.
func mintedAfter(text string, name int) span {
	const between = " \t\r\n\"'`\\,:=(*>|-"
	i := pastAny(text, name, between)
	for _, word := range [...]string{"is ", "[None]"} { // the second is in the prompts of aws configure
		if strings.HasPrefix(text[i:], word) {
			i = pastAny(text, i+len(word), between)
		}
	}
	if !strings.ContainsAny(text[name:i], " \t\n,:=\\") {
		return span{}
	}
	return mintedAt(text, i)
}

// wrappedEnd returns the end of a secret, which a terminal or an editor may have broken over lines.
func wrappedEnd(text string, end int) int {
	for rest := nextLine(text, end); rest.end > 0; rest = nextLine(text, end) {
		end = rest.end
	}
	return end
}

// continues reports whether a token that a line's end cuts at i has so many more bytes on the next line.
func continues(text string, i, more int) bool {
	rest := nextLine(text, i)
	return rest.end-rest.start >= more
}

// nextLine returns the minted word that opens the next line, if a line ends at i.
func nextLine(text string, i int) span {
	if !oneOf(byteAt(text, i), "\r\n") && !escapedSpace(text, i) {
		return span{}
	}
	return mintedAt(text, pastAny(text, i, " \r\n"))
}

// pastAny skips, within one window, bytes of a set and white space that is escaped as in JSON.
func pastAny(text string, i int, set string) int {
	for end := min(i+window, len(text)); i < end; i++ {
		if escapedSpace(text, i) {
			i++
		} else if !oneOf(text[i], set) {
			break
		}
	}
	return i
}
