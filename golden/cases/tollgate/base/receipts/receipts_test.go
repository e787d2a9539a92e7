package receipts

import (
	"os"
	"strconv"
	"testing"
	"time"
)

func TestLine(t *testing.T) {
	got, err := Line(2, time.Date(2024, 7, 1, 11, 30, 0, 0, time.UTC))
	if err != nil {
		t.Fatal(err)
	}
	if want := "12:30 EUR 3.00"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestListen(t *testing.T) {
	port, _ := strconv.Atoi(os.Getenv("RUNNER_PORT"))
	listener, err := Listen(port)
	if err != nil {
		t.Fatal(err)
	}
	listener.Close()
}
