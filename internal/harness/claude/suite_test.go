package claude_test

import (
	"testing"

	"skein/internal/harness/claude"
	"skein/internal/harness/harnesstest"
)

func TestSuite(t *testing.T) { harnesstest.Run(t, claude.Harness{}) }

func FuzzDecoder(f *testing.F) { harnesstest.Fuzz(f, claude.Harness{}) }
