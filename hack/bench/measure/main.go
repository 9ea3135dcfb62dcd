// Command measure runs a program, and prints its exit status, wall and CPU
// seconds and peak MiB. It is a process of its own because a child's peak
// memory starts at that of its parent, and the benchmark is large.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

func main() {
	command := exec.Command(os.Args[1], os.Args[2:]...)
	start := time.Now()
	if err := command.Run(); command.ProcessState == nil {
		log.Fatal(err)
	}
	wall, state := time.Since(start), command.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" {
		// There it is bytes, not KiB.
		peak /= 1024
	}
	fmt.Println(state.ExitCode(), wall.Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peak)
}
