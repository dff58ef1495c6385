// Command skein finds and continues the sessions of coding-agent CLIs.
package main

import (
	"os"

	"skein/internal/cli"
)

func main() { os.Exit(cli.Main()) }
