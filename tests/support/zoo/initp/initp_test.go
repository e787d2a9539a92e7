package initp

import "testing"

func init() { panic("no driver") }

func TestNever(t *testing.T) {}
