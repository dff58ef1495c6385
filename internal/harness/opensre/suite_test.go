package opensre_test

import (
	"testing"

	"skein/internal/harness/harnesstest"
	"skein/internal/harness/opensre"
)

func TestSuite(t *testing.T) { harnesstest.Run(t, opensre.Harness{}) }

func FuzzDecoder(f *testing.F) { harnesstest.Fuzz(f, opensre.Harness{}) }
