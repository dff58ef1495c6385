package decode

import "fmt"

// Unknown reports a record or a part of a new type, if it holds something that was said. New bookkeeping
// comes with most releases of a CLI and costs nothing when it is passed over, so it gets no warning.
func (d *Decoder) Unknown(what, kind string, v *Value) {
	if holdsSpeech(v) || holdsSpeech(v.Get("message")) {
		d.Facts.Unknown = fmt.Sprintf("%s %.40q", what, kind)
	}
}

func holdsSpeech(v *Value) bool {
	content := v.Get("content")
	return Str(v, "text") != "" || Str(content) != "" || len(content.GetArray()) > 0 || len(v.GetArray("parts")) > 0
}
