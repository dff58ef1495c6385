package config

import (
	"fmt"

	"skein/internal/remote"
)

const defaultHostTimeout = 5

// checkHosts returns the first setting about other machines that is wrong.
func (c Config) checkHosts() (key string, err error) {
	for _, name := range c.Hosts {
		if err := remote.CheckName(name); err != nil {
			return "hosts", err
		}
	}
	if !(c.HostTimeout > 0 && c.HostTimeout <= 3600) {
		return "host_timeout", fmt.Errorf("host_timeout is %v; give seconds, above 0 and up to 3600", c.HostTimeout)
	}
	return "", nil
}
