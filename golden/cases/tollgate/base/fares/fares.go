// Package fares prices a crossing, in cents.
package fares

const (
	perAxle       = 150
	peakSurcharge = 80
)

// IsPeak reports whether an hour of the day is in the morning or the evening rush.
func IsPeak(hour int) bool {
	return (hour >= 7 && hour < 10) || (hour >= 16 && hour < 19)
}

// Price is what a vehicle pays for one crossing.
func Price(axles, hour int) int {
	price := axles * perAxle
	if IsPeak(hour) {
		price += peakSurcharge
	}
	return price
}
