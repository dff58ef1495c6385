package term

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// Rounded spells a count with three digits at most: 950, 12.4k, 3.1M.
func Rounded(n int64) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	value, units := float64(n)/1000, "kMBTPE"
	for ; value >= 999.5; units = units[1:] {
		value /= 1000
	}
	if value >= 99.95 {
		return fmt.Sprintf("%.0f%c", value, units[0])
	}
	return fmt.Sprintf("%.1f%c", value, units[0])
}

// Bar draws a value's share of the most, to half a cell. Only zero draws nothing.
func Bar(value, most float64, width int) string {
	if value <= 0 || most <= 0 || width <= 0 {
		return ""
	}
	halves := max(int(math.Round(min(value/most, 1)*float64(2*width))), 1)
	return strings.Repeat("━", halves/2) + strings.Repeat("╸", halves%2)
}

// Calendar draws values, by their dates, as a heat map with a column for each week. It ends
// with the last day and goes back to the first, or as far as the width allows.
func Calendar(values map[string]float64, first, last time.Time, measure string, width int, style Style) []string {
	const margin, fewest, most = len("Mon "), 13, 53
	noon := func(t time.Time) time.Time { return time.Date(t.Year(), t.Month(), t.Day(), 12, 0, 0, 0, time.UTC) }
	monday := func(t time.Time) time.Time { return noon(t).AddDate(0, 0, -(int(t.Weekday())+6)%7) }
	weeks := max(int(monday(last).Sub(monday(first)).Hours())/(7*24)+1, fewest)
	weeks = max(min(weeks, most, (width-margin)/2), 1)
	start := monday(last).AddDate(0, 0, -7*(weeks-1))

	var ranked []float64
	for date, value := range values {
		if value > 0 && date >= start.Format(time.DateOnly) {
			ranked = append(ranked, value)
		}
	}
	slices.Sort(ranked)
	// The glyphs differ as well as the colour, for terminals that have none.
	shades := []string{style.Paint(Dim, "· "), style.Paint(Green, "░░"), style.Paint(Green, "▒▒"), style.Paint(Green, "▓▓"), style.Paint(Green, "██")}
	shade := func(value float64) string {
		if value <= 0 {
			return shades[0]
		}
		atMost, _ := slices.BinarySearch(ranked, math.Nextafter(value, math.Inf(1))) // by rank, so that one huge day does not flatten the rest
		return shades[(4*atMost+len(ranked)-1)/len(ranked)]
	}
	lines := []string{strings.Repeat(" ", margin) + style.Paint(Dim, monthLabels(start, weeks))}
	for weekday, label := range []string{"Mon", "", "Wed", "", "Fri", "", "Sun"} {
		line := style.Paint(Dim, fmt.Sprintf("%-*s", margin, label))
		for day := start.AddDate(0, 0, weekday); !day.After(noon(last)); day = day.AddDate(0, 0, 7) {
			line += shade(values[day.Format(time.DateOnly)])
		}
		lines = append(lines, line)
	}
	period := fmt.Sprintf("  %s, %s to %s", measure, start.Format(time.DateOnly), last.Format(time.DateOnly))
	return append(lines, strings.Repeat(" ", margin)+style.Paint(Dim, "less ")+strings.Join(shades, "")+style.Paint(Dim, " more"+period))
}

// monthLabels names each month above its first Monday.
func monthLabels(start time.Time, weeks int) string {
	labels := ""
	for week := range weeks {
		day := start.AddDate(0, 0, 7*week)
		if opens := day.Day() <= 7 || week == 0 && day.Day() <= 14; opens && len(labels) <= 2*week {
			labels += strings.Repeat(" ", 2*week-len(labels)) + day.Format("Jan ")
		}
	}
	return strings.TrimRight(labels, " ")
}
