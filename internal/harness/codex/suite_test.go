package codex_test

import (
	"testing"

	"skein/internal/harness/codex"
	"skein/internal/harness/harnesstest"
)

func TestSuite(t *testing.T) { harnesstest.Run(t, codex.Harness{}) }

func FuzzDecoder(f *testing.F) { harnesstest.Fuzz(f, codex.Harness{}) }
