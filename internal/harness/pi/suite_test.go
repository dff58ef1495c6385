package pi_test

import (
	"testing"

	"skein/internal/harness/harnesstest"
	"skein/internal/harness/pi"
)

func TestSuite(t *testing.T) { harnesstest.Run(t, pi.Harness{}) }

func FuzzDecoder(f *testing.F) { harnesstest.Fuzz(f, pi.Harness{}) }
