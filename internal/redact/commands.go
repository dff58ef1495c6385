package redact

import "strings"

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

// mysqlPassword finds the password in mysql -pPASSWORD, and in the same for mysqldump and its like.
func mysqlPassword(text string, program span) span {
	end := lower.peek(text, program.end)
	arguments := upTo(text, end+window)[end:]
	at := strings.Index(arguments, " -p")
	if at < 0 || arguments[0] != ' ' || strings.ContainsAny(arguments[:at], "\n\\|;&") {
		return span{}
	}
	flag := span{end + at, end + at + len(" -p")}
	if blank.at(text, flag.end) || byteAt(text, digit.peek(text, flag.end)) == ':' { // it will ask; Docker's -p3306:3306
		return span{}
	}
	return followingWord(text, flag)
}

// followingWord finds the shell word after a flag that takes a password.
func followingWord(text string, name span) span {
	a := assignment{text: text, name: name, form: tight, value: blank.peek(text, name.end)}
	return a.literal(sure)
}

// followingString finds the quoted password after a phrase of SQL.
func followingString(text string, phrase span) span {
	if byteAt(text, phrase.end) != '\'' {
		return span{}
	}
	return followingWord(text, phrase)
}
