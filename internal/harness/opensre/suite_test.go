package opensre_test

import (
	"testing"

	"skein/internal/harness/opensre"
	"skein/internal/harness/harnesstest"
)

func TestSuite(t *testing.T) { harnesstest.Run(t, opensre.Harness{}) }
