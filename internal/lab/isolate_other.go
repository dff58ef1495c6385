//go:build !linux

package lab

import "errors"

func runIsolated() (int, error) { return 0, errors.ErrUnsupported }

func runInit() (int, error) { return 0, errors.ErrUnsupported }
