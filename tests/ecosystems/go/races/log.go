package app

import "strings"

type Log struct {
	Count int
	text  strings.Builder
}

func (l *Log) Add(line string) {
	l.text.WriteString(line)
}

func (l *Log) Tick() <-chan bool {
	done := make(chan bool)
	go func() {
		l.Count++
		close(done)
	}()
	return done
}
