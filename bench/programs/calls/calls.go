// calls.cpp, in Go, for one set. Usage: calls SET CALL...
package main

import (
	"embed"
	"encoding/json"
	"flag"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"
)

//go:embed assets
var files embed.FS

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func readFile(p string) int {
	bytes, _ := files.ReadFile(p)
	return len(bytes)
}

var buffer = make([]byte, 4)

var calls = map[string]func(string) int{
	"read_file": readFile,
	"missing":   readFile,
	"exists": func(p string) int {
		must(files.Open(p))
		return 1
	},
	"stat": func(p string) int { return int(must(fs.Stat(files, p)).Size()) },
	"open": func(p string) int {
		file := must(files.Open(p))
		position := must(file.(io.Seeker).Seek(2, io.SeekStart))
		return int(position) + must(file.Read(buffer)) + must(file.(io.ReaderAt).ReadAt(buffer, 1))
	},
	"sub": func(p string) int {
		return len(must(fs.ReadFile(must(fs.Sub(files, "assets")), p[len("assets/"):])))
	},
	"read_dir": func(string) (total int) {
		for _, entry := range must(files.ReadDir("assets/folder0")) {
			total += len(entry.Name())
		}
		return
	},
	"walk": func(string) (total int) {
		fs.WalkDir(files, ".", func(_ string, entry fs.DirEntry, err error) error {
			total += len(entry.Name())
			return err
		})
		return
	},
	"glob": func(string) (total int) {
		for _, match := range must(fs.Glob(files, "assets/*/*7.txt")) {
			total += len(path.Base(match))
		}
		return
	},
}

// Prints what Google Benchmark would, so that the harness reads one format.
func main() {
	testing.Init()
	flag.Parse()
	set := flag.Arg(0)
	var results []map[string]any
	for _, name := range flag.Args()[1:] {
		list := set + ".paths"
		if name == "missing" {
			list = set + ".missing"
		}
		call, paths := calls[name], strings.Fields(string(must(os.ReadFile(list))))
		taken := testing.Benchmark(func(b *testing.B) {
			for next := 0; b.Loop(); {
				call(paths[next])
				if next++; next == len(paths) {
					next = 0
				}
			}
		})
		results = append(results, map[string]any{
			"name":      set + "/" + name + "/Go",
			"real_time": float64(taken.T.Nanoseconds()) / float64(taken.N),
			"answer":    call(paths[0]),
		})
	}
	json.NewEncoder(os.Stdout).Encode(map[string]any{"benchmarks": results})
}
