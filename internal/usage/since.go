package usage

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// ParseSince reads a local date, a moment, or a number of hours, days or weeks before now.
func ParseSince(text string, now time.Time) (time.Time, error) {
	text = strings.ToUpper(strings.TrimSpace(text))
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if moment, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return moment, nil
		}
	}
	digits := strings.TrimRight(text, "HDW")
	if n, err := strconv.ParseUint(digits, 10, 16); err == nil {
		switch text[len(digits):] {
		case "H":
			return now.Add(-time.Duration(n) * time.Hour), nil
		case "D":
			return now.AddDate(0, 0, -int(n)), nil
		case "W":
			return now.AddDate(0, 0, -7*int(n)), nil
		}
	}
	return time.Time{}, fmt.Errorf("use a date such as %s, or an age such as 12h, 30d or 6w", now.Format(time.DateOnly))
}
