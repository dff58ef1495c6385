package pi_test

import (
	"testing"

	"skein/internal/harness/pi"
	"skein/internal/harness/harnesstest"
)

func TestSuite(t *testing.T) { harnesstest.Run(t, pi.Harness{}) }
