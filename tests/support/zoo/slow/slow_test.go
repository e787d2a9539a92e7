package slow

import (
	"testing"
	"time"
)

func TestPaused(t *testing.T) { t.Parallel() }

func TestHangs(t *testing.T) {
	t.Run("forever", func(t *testing.T) { time.Sleep(time.Hour) })
}
