package gemini_test

import (
	"testing"

	"skein/internal/harness/gemini"
	"skein/internal/harness/harnesstest"
)

func TestSuite(t *testing.T) { harnesstest.Run(t, gemini.Harness{}) }

func FuzzDecoder(f *testing.F) { harnesstest.Fuzz(f, gemini.Harness{}) }
