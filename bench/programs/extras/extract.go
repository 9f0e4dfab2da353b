// extract.cpp, in Go.
package main

import (
	"embed"
	"os"
)

//go:embed assets
var assets embed.FS

func main() {
	if err := os.CopyFS(os.Args[1], assets); err != nil {
		panic(err)
	}
}
