package redact

import (
	"bytes"
	"encoding/base64"
	"strings"
)

const (
	pemDashes  = "-----"
	pemLineMin = 40 // a run of base64 this long is a line of a key
	pemGapMax  = 40 // between two lines: a line break, indentation, quotes, a line number
	pemMax     = 32 << 10
)

// privateKey finds an armoured private key from its BEGIN line, or from its END line when the top is cut off.
// The two lines with no key between them, as in code that parses keys, stay.
func privateKey(text string, label span) span {
	start := (upper | digit | blank).back(text, label.start, label.start-40)
	end := (upper | blank).peek(text, label.end)
	if !strings.HasSuffix(text[:start], pemDashes) || !strings.HasPrefix(text[end:], pemDashes) {
		return span{}
	}
	line := span{start - len(pemDashes), end + len(pemDashes)}
	if strings.HasPrefix(text[start:], "END ") {
		if top := keyAbove(text, line.start); top < line.start {
			return span{top, line.end}
		}
		return span{}
	}
	if bottom := keyBelow(text, line.end); bottom > line.end {
		return span{line.start, bottom}
	}
	return span{}
}

// encodedPrivateKey finds an armoured key that was put in base64 again, as in a kubeconfig. A certificate stays.
func encodedPrivateKey(text string, begin span) span {
	const firstLine = 56
	if base64Std.peek(text, begin.start)-begin.start < firstLine {
		return span{}
	}
	var line [firstLine]byte
	n, _ := base64.StdEncoding.Decode(line[:], []byte(text[begin.start:][:firstLine])) // what is no base64 is no key
	if !bytes.Contains(line[:n], []byte("PRIVATE KEY")) {
		return span{}
	}
	return span{begin.start, base64Std.skip(text, begin.start)}
}

// keyBelow returns the end of the key whose body starts at i, or i if there is none.
func keyBelow(text string, i int) int {
	rest := upTo(text[i:], pemMax)
	if n := strings.Index(rest, pemDashes); n >= 0 {
		if strings.HasPrefix(rest[n:], pemDashes+"END ") && holdsKey(rest[:n]) {
			return dash.peek(text, (upper|digit|blank).peek(text, i+n+len(pemDashes)))
		}
		text = text[:i+n]
	}
	end, gap := i, window // an encrypted key has headers before its first line
	for at := i; at < len(text) && at-end <= gap; {
		if escapedSpace(text, at) {
			at += 2
			continue
		}
		run := base64Std.skip(text, at)
		if run-at >= pemLineMin || at-end <= pemGapMax && isLineFragment(text[at:run]) {
			end, gap = run, pemGapMax
		}
		at = max(run, at+1)
	}
	return end
}

// keyAbove returns the start of the lines of a key that end at i, or i if there are none.
func keyAbove(text string, i int) int {
	start := i
	for at := i; at > 0 && start-at <= 2*pemGapMax && !strings.HasSuffix(text[:at], pemDashes); {
		run := base64Std.back(text, at, 0)
		line := run
		if run < at && escapedSpace(text, run-1) {
			line++
		}
		if at-line >= pemLineMin || start < i && isLineFragment(text[line:at]) {
			start = line
		}
		at = min(run, at-1)
	}
	return start
}

// isLineFragment tells what a cut leaves of a line of base64 from a word that follows the cut.
func isLineFragment(s string) bool {
	if len(s) < 4 || s == "REDACTED" {
		return false
	}
	rest := classesIn(s[1:])
	return strings.HasPrefix(s, "MII") || looksRandom(s) || rest&upper != 0 && rest&(lower|digit) != 0
}

// holdsKey reports whether the text between a BEGIN and an END line is key material.
func holdsKey(body string) bool {
	longest, onlyBase64 := 0, true
	for at := 0; at < len(body); {
		run := base64Std.skip(body, at)
		longest = max(longest, run-at)
		onlyBase64 = onlyBase64 && (run > at || oneOf(body[at], " \t\r\n\\."))
		at = max(run, at+1)
	}
	return longest >= pemLineMin || onlyBase64 && longest >= 8
}
