package session

import "strings"

// MailOpening begins each message that skein hands to a live agent. The message's id follows it.
const MailOpening = "[skein message "

// IsMail reports whether text in the user's role, or a title cut from it, came from skein and not from a person.
func IsMail(text string) bool {
	return strings.HasPrefix(strings.TrimLeft(text, " \t\r\n"), MailOpening)
}
