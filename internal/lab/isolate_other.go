//go:build !linux

package lab

import (
	"context"
	"errors"
)

func runIsolated(context.Context) (int, error) { return 0, errors.ErrUnsupported }

func runInit() (int, error) { return 0, errors.ErrUnsupported }
