package crash

import "testing"

func TestWaits(t *testing.T) { t.Parallel() }

func TestIndex(t *testing.T) {
	t.Run("empty", func(t *testing.T) {
		t.Log("about to look")
		var items []int
		_ = items[3]
	})
}
