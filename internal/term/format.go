package term

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// Age says briefly how long ago a time was: now, 4m, 3h, 12d, 5mo, 2y. An unknown time is "-".
func Age(then, now time.Time) string {
	const day = 24 * time.Hour
	switch age := now.Sub(then); {
	case then.IsZero():
		return "-"
	case age < time.Minute:
		return "now"
	case age < time.Hour:
		return fmt.Sprintf("%dm", age/time.Minute)
	case age < day:
		return fmt.Sprintf("%dh", age/time.Hour)
	case age < 60*day:
		return fmt.Sprintf("%dd", age/day)
	case age < 730*day:
		return fmt.Sprintf("%dmo", age/(30*day))
	default:
		return fmt.Sprintf("%dy", age/(365*day))
	}
}

// Ago is Age in a sentence.
func Ago(then, now time.Time) string {
	switch age := Age(then, now); age {
	case "-":
		return "unknown"
	case "now":
		return "just now"
	default:
		return age + " ago"
	}
}

// Duration spells a length of time with its two largest units.
func Duration(d time.Duration) string {
	const day = 24 * time.Hour
	switch d = max(d, 0); {
	case d < time.Minute:
		return fmt.Sprintf("%ds", d/time.Second)
	case d < time.Hour:
		return fmt.Sprintf("%dm%02ds", d/time.Minute, d%time.Minute/time.Second)
	case d < day:
		return fmt.Sprintf("%dh%02dm", d/time.Hour, d%time.Hour/time.Minute)
	}
	return fmt.Sprintf("%dd%02dh", d/day, d%day/time.Hour)
}

// Elapsed is Duration for lengths that may be under a second.
func Elapsed(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%dms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1fs", d.Seconds())
	}
	return Duration(d)
}

// Count spells a number with thousands separated.
func Count(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Plural spells a count with its noun.
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(int64(n)) + " " + noun
}

// Dotted joins the parts that are not empty with a middle dot.
func Dotted(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, " · ")
}

// Fit cuts text to a number of cells.
func Fit(text string, width int) string { return ansi.Truncate(text, width, "…") }

// FitPath shortens a path to a number of cells by dropping its leading folders.
func FitPath(path string, width int) string {
	for ansi.StringWidth(path) > width {
		separator := strings.IndexAny(path, `/\`)
		if separator < 0 || separator == len(path)-1 {
			return Fit(path, width)
		}
		path = path[separator+1:]
	}
	return path
}

// Bytes spells a size with a decimal unit.
func Bytes(n int64) string {
	if n < 1000 {
		return fmt.Sprint(n, " B")
	}
	size, units := float64(n)/1000, "kMGTPE"
	for ; size >= 999.95; units = units[1:] {
		size /= 1000
	}
	return fmt.Sprintf("%.1f %cB", size, units[0])
}
