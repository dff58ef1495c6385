// Manual writes the man pages and completion scripts that a release ships:
//
//	go run ./internal/manual DIR
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"skein/internal/cli"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: manual DIR")
	}
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func write(dir string) error {
	man, completions := filepath.Join(dir, "man"), filepath.Join(dir, "completions")
	if err := errors.Join(os.MkdirAll(man, 0o755), os.MkdirAll(completions, 0o755)); err != nil {
		return err
	}
	root := cli.Commands()
	return errors.Join(
		writePages(root, man),
		root.GenBashCompletionFileV2(filepath.Join(completions, "skein.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_skein")),
		root.GenFishCompletionFile(filepath.Join(completions, "skein.fish"), true),
	)
}
