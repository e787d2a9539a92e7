package lanes

import (
	"sync"
	"testing"
	"time"
)

func TestTwoBooths(t *testing.T) {
	var plaza Plaza
	var booths sync.WaitGroup
	for _, plate := range []string{"AA-01", "BB-02"} {
		booths.Add(1)
		go func() {
			defer booths.Done()
			plaza.Pass(func() string { return plate })
		}()
	}
	booths.Wait()
	if got := plaza.Count(); got != 2 {
		t.Errorf("Count() = %d, want 2", got)
	}
}

func TestBarrierGoesUp(t *testing.T) {
	up := Lift(5 * time.Millisecond)
	select {
	case <-up:
	case <-time.After(5 * time.Second):
		t.Fatal("the barrier is still down")
	}
}
