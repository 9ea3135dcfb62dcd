// Command tool prints the path of a program that the checks need, and installs
// it first if it is missing.
package main

import (
	"fmt"
	"log"
	"os"

	"podsweep/internal/testkit/testtool"
)

func main() {
	log.SetFlags(0)
	for _, name := range os.Args[1:] {
		path, err := testtool.Find(name)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(path)
	}
}
