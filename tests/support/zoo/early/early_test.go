package early

import (
	"log"
	"testing"
)

func TestFine(t *testing.T) {}

func TestExits(t *testing.T) { log.Fatal("no settings file") }
