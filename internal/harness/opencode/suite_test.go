package opencode_test

import (
	"testing"

	"skein/internal/harness/harnesstest"
	"skein/internal/harness/opencode"
)

func TestSuite(t *testing.T) { harnesstest.Run(t, opencode.Harness{}) }
