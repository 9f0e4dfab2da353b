// Answers the same cases as main.cpp, with Go's embed.FS.
package main

import (
	"embed"
	"encoding/json"
	"io"
	"io/fs"
	"os"
)

//go:embed all:tree
var embedded embed.FS

type object = map[string]any

type testCase struct {
	Op   string
	Sub  *string
	Args []any
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func brief(info fs.FileInfo) object {
	return object{"name": info.Name(), "is_dir": info.IsDir(), "size": info.Size()}
}

func inFull(info fs.FileInfo) object {
	facts := brief(info)
	facts["mode"], facts["mtime_zero"] = info.Mode().String(), info.ModTime().IsZero()
	return facts
}

func listing(entries []fs.DirEntry) []object {
	all := []object{}
	for _, entry := range entries {
		all = append(all, brief(must(entry.Info())))
	}
	return all
}

func onFile(file fs.File, op string, args []any) object {
	number := func(i int) int64 { return int64(args[i].(float64)) }
	parts := []any{}
	switch {
	case op == "read_at":
		buffer := make([]byte, number(2))
		count, err := file.(io.ReaderAt).ReadAt(buffer, number(1))
		if err != io.EOF {
			must(count, err)
		}
		return object{"data": string(buffer[:count]), "eof": err == io.EOF}
	case op == "seek":
		origins := map[any]int{"start": io.SeekStart, "current": io.SeekCurrent, "end": io.SeekEnd}
		var position int64
		for i := 1; i < len(args); i += 2 {
			position = must(file.(io.Seeker).Seek(number(i), origins[args[i+1]]))
		}
		return object{"pos": position, "rest": string(must(io.ReadAll(file)))}
	case op == "batches":
		for {
			batch, _ := file.(fs.ReadDirFile).ReadDir(int(number(1)))
			if len(batch) == 0 {
				return object{"batches": parts}
			}
			parts = append(parts, listing(batch))
		}
	case len(args) == 1:
		return inFull(must(file.Stat()))
	}
	for buffer := make([]byte, number(1)); ; {
		count, err := file.Read(buffer)
		if err == io.EOF {
			return object{"chunks": parts}
		}
		parts = append(parts, string(buffer[:must(count, err)]))
	}
}

func run(each testCase) (answer object) {
	defer func() {
		if failure := recover(); failure != nil {
			answer = object{"error": failure.(error).Error()}
		}
	}()
	var files fs.FS = embedded
	if each.Sub != nil {
		files = must(fs.Sub(files, *each.Sub))
	}
	name, paths := each.Args[0].(string), []string{}
	switch each.Op {
	case "read_file":
		return object{"data": string(must(fs.ReadFile(files, name)))}
	case "read_dir":
		return object{"entries": listing(must(fs.ReadDir(files, name)))}
	case "stat":
		return inFull(must(fs.Stat(files, name)))
	case "sub":
		return object{"data": string(must(fs.ReadFile(must(fs.Sub(files, name)), each.Args[1].(string))))}
	case "glob":
		return object{"matches": append(paths, must(fs.Glob(files, name))...)}
	case "walk":
		must(0, fs.WalkDir(files, name, func(path string, _ fs.DirEntry, err error) error {
			paths = append(paths, path)
			if err == nil && len(each.Args) > 1 && each.Args[2] == path {
				return map[any]error{"skip_dir": fs.SkipDir, "skip_all": fs.SkipAll}[each.Args[1]]
			}
			return err
		}))
		return object{"paths": paths}
	}
	return onFile(must(files.Open(name)), each.Op, each.Args)
}

func main() {
	var cases []testCase
	must(0, json.NewDecoder(os.Stdin).Decode(&cases))
	for _, each := range cases {
		must(0, json.NewEncoder(os.Stdout).Encode(run(each)))
	}
}
