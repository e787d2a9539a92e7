package fares

import "testing"

func TestPrice(t *testing.T) {
	for _, each := range []struct {
		name              string
		axles, hour, want int
	}{
		{"car at night", 2, 23, 300},
		{"car in the morning", 2, 8, 380},
		{"lorry at ten", 5, 10, 750},
	} {
		t.Run(each.name, func(t *testing.T) {
			if got := Price(each.axles, each.hour); got != each.want {
				t.Errorf("Price(%d, %d) = %d, want %d", each.axles, each.hour, got, each.want)
			}
		})
	}
}
