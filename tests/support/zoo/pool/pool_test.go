package pool

import "testing"

func TestGrow(t *testing.T) {
	size, done := 0, make(chan bool)
	go func() { size++; done <- true }()
	size++
	<-done
}
