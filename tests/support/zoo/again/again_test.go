package again

import "testing"

var calls int

func TestSecond(t *testing.T) {
	if calls++; calls == 2 {
		t.Errorf("got %d calls, want 1", calls)
	}
}
