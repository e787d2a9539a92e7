package typo

import "testing"

func TestSum(t *testing.T) { Sum() }
