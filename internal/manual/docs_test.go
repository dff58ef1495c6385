package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"skein/internal/cli"
)

var repository = os.DirFS("../..")

// pages returns the README and the docs, by their paths.
func pages(t *testing.T) map[string]string {
	names, _ := fs.Glob(repository, "docs/*.md") // the pattern is valid
	texts := map[string]string{}
	for _, name := range append(names, "README.md") {
		text, err := fs.ReadFile(repository, name)
		if err != nil {
			t.Fatal(err)
		}
		texts[name] = string(text)
	}
	return texts
}

func captures(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func TestImportsRunDownTheTableOfPackages(t *testing.T) {
	rows := map[string]int{}
	for row, cell := range captures("(?m)^\\| (`[^|]*)\\|", pages(t)["docs/architecture.md"]) {
		for _, name := range captures("`([^`]+)`", cell) {
			if rows["internal/"+name] = row; !exists("internal/" + name) {
				t.Errorf("docs/architecture.md lists %s, which does not exist", name)
			}
		}
	}
	listed := func(dir string) string {
		for ; dir != "."; dir = path.Dir(dir) {
			if _, ok := rows[dir]; ok {
				break
			}
		}
		return dir
	}
	err := fs.WalkDir(repository, "internal", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		from := listed(path.Dir(name))
		if from == "." {
			t.Errorf("the package of %s has no row in docs/architecture.md", name)
		}
		for _, spec := range file.Imports {
			dir, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "skein/")
			if to := listed(dir); ours && to != from && rows[to] <= rows[from] {
				t.Errorf("%s imports %s, which is not below it in docs/architecture.md", name, dir)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func exists(name string) bool {
	_, err := fs.Stat(repository, name)
	return err == nil
}

func TestLinksLeadSomewhere(t *testing.T) {
	pages := pages(t)
	for name, text := range pages {
		if name != "README.md" && !strings.Contains(pages["README.md"], "("+name+")") {
			t.Errorf("the README does not list %s", name)
		}
		for _, link := range captures(`\]\(([^):]+)\)`, text) {
			file, anchor, _ := strings.Cut(link, "#")
			target := name
			if file != "" {
				target = path.Join(path.Dir(name), file)
			}
			headed := slices.ContainsFunc(captures(`(?m)^#+ (.*)`, pages[target]), func(heading string) bool {
				return strings.NewReplacer(" ", "-", ",", "", "'", "", "`", "").Replace(strings.ToLower(heading)) == anchor
			})
			if !exists(target) || anchor != "" && !headed {
				t.Errorf("%s links to %s", name, link)
			}
		}
	}
}

func TestExamplesUseRealCommandsAndFlags(t *testing.T) {
	for name, text := range pages(t) {
		scripts := strings.Join(captures("(?s)```(?:sh|console)\n(.*?)```", text), "")
		for _, example := range append(captures("`skein ([^`|\"']*)", text), captures(`(?m)(?:^|\$ |&& |\$\()skein ([^|"'#&\n]*)`, scripts)...) {
			own, _, _ := strings.Cut(example, "-- ")
			cmd, rest, err := cli.Commands().Find(strings.Fields(own))
			if err != nil || cmd.HasSubCommands() && len(rest) > 0 && rest[0][0] != '-' && rest[0] != "…" {
				t.Errorf("%s: skein %s names no command", name, example)
			}
			cmd.InitDefaultVersionFlag()
			for _, flag := range captures(`--([a-z-]+)`, own) {
				if cmd.Flag(flag) == nil {
					t.Errorf("%s: skein %s has no flag --%s", name, example, flag)
				}
			}
		}
	}
}
