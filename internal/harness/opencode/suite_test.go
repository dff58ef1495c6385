package opencode_test

import (
	"testing"

	"skein/internal/harness/harnesstest"
	"skein/internal/harness/opencode"
)

func TestSuite(t *testing.T) { harnesstest.Run(t, opencode.Harness{}) }

func FuzzDecoder(f *testing.F) { harnesstest.Fuzz(f, opencode.Harness{}) }
