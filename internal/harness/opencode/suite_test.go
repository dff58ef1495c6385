package opencode_test

import (
	"testing"

	"skein/internal/harness/opencode"
	"skein/internal/harness/harnesstest"
)

func TestSuite(t *testing.T) { harnesstest.Run(t, opencode.Harness{}) }
