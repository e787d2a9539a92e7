// Package lanes records what passes the booths.
package lanes

import (
	"sync"
	"time"
)

// Plaza is shared by all booths.
type Plaza struct {
	mu     sync.Mutex
	plates []string
}

// Pass records a vehicle, once the camera has read its plate.
func (p *Plaza) Pass(read func() string) {
	plate := read()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.plates = append(p.plates, plate)
}

// Count is the number of vehicles so far.
func (p *Plaza) Count() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.plates)
}

// Lift raises a barrier, and closes the channel once it is up.
func Lift(travel time.Duration) <-chan struct{} {
	up := make(chan struct{})
	go func() {
		time.Sleep(travel)
		close(up)
	}()
	return up
}
