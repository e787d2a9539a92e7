package app

import "testing"

func both(one, other func()) {
	done := make(chan bool)
	go func() { one(); close(done) }()
	other()
	<-done
}

func TestProduct(t *testing.T) {
	l := &Log{}
	both(func() { l.Add("a") }, func() { l.Add("b") })
}

func TestOwn(t *testing.T) {
	seen := map[int]bool{}
	both(func() { seen[1] = true },
		func() { seen[2] = true })
}

func TestMixed(t *testing.T) {
	l := &Log{}
	done := l.Tick()
	l.Count = 5
	<-done
}
