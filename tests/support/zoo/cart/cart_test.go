package cart

import (
	"fmt"
	"testing"
	"time"
)

func TestTotal(t *testing.T) {
	t.Log("starting the table")
	for name, prices := range map[string][]int{"one (1+0) item": {1}, "free": {0, 1}} {
		name, prices := name, prices
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			t.Logf("case %s", name)
			time.Sleep(5 * time.Millisecond)
			if got := Total(prices...); got != 1 {
				t.Errorf("Total() = %d, want 1", got)
			}
		})
	}
}

func TestBoth(t *testing.T) {
	t.Run("inner", func(t *testing.T) { t.Fatal("inner is wrong:\nsecond line") })
	t.Error("outer is wrong")
}

func TestLater(t *testing.T) { t.Skip("not yet") }

func ExampleTotal() {
	fmt.Println(Total(2, 3))
	// Output: 5
}
