package copilot_test

import (
	"testing"

	"skein/internal/harness/copilot"
	"skein/internal/harness/harnesstest"
)

func TestSuite(t *testing.T) { harnesstest.Run(t, copilot.Harness{}) }

func FuzzDecoder(f *testing.F) { harnesstest.Fuzz(f, copilot.Harness{}) }
