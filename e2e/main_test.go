//go:build e2e

// Package e2e tests the skein binary with the real agent CLIs. See docs/testing.md.
package e2e

import (
	"testing"

	"skein/internal/lab"
)

func TestMain(m *testing.M) { lab.Main(m) }
