// Go's file server over a directory, as the oracle of test_http_against_go.py. It prints its port.
//
// Go checks conditions against any ETag that is already set, so this sets the one that embedfs
// would send. That makes Go the oracle for conditions too.
package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path"
	"testing/fstest"
	_ "unsafe"
)

// Emptied, so that types come from Go's own table and not from the machine's MIME files.

//go:linkname mimeGlobs mime.mimeGlobs
var mimeGlobs []string

//go:linkname typeFiles mime.typeFiles
var typeFiles []string

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// Held in memory, so that files have no dates and no disk has a say in errors, as with embed.FS.
func load(directory string) fstest.MapFS {
	files, disk := fstest.MapFS{}, os.DirFS(directory)
	check(fs.WalkDir(disk, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = &fstest.MapFile{}
			files[name].Data, err = fs.ReadFile(disk, name)
		}
		return err
	}))
	return files
}

func main() {
	mimeGlobs, typeFiles = nil, nil
	files := load(os.Args[1])
	server := http.FileServer(http.FS(files))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	fmt.Println(listener.Addr().(*net.TCPAddr).Port)
	check(http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for _, name := range []string{r.URL.Path, r.URL.Path + "/index.html"} {
			if file := files[path.Clean(name)[1:]]; file != nil {
				hash := sha256.Sum256(file.Data)
				w.Header().Set("ETag", fmt.Sprintf(`"%x"`, hash[:16]))
			}
		}
		server.ServeHTTP(w, r)
	})))
}
