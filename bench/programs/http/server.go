// beast_server.cpp, in Go.
package main

import (
	"embed"
	"net/http"
	"os"
)

//go:embed assets
var assets embed.FS

func main() {
	panic(http.ListenAndServe("127.0.0.1:"+os.Args[1], http.FileServer(http.FS(assets))))
}
