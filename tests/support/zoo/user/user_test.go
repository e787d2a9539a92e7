package user

import (
	"example.com/zoo/typo"
	"testing"
)

func TestUse(t *testing.T) { typo.Sum() }
