// main.cpp, in Go.
package main

import (
	"embed"
	"fmt"
	"io"
	"os"
)

//go:embed assets
var assets embed.FS

func main() {
	// Open, because ReadFile would copy the whole file.
	file, err := assets.Open(os.Args[1])
	if err != nil {
		panic(err)
	}
	info, _ := file.Stat()
	start, _ := io.ReadAll(io.LimitReader(file, 12))
	fmt.Printf("%d %s", info.Size(), start)
}
