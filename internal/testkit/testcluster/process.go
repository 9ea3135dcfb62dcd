package testcluster

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"

	"podsweep/internal/testkit/testtool"
)

// A Process is a server that was started here.
type Process struct {
	// URL is set for one that serves HTTP.
	URL     string
	command *exec.Cmd
}

// StartProcess finds a program and starts it.
func StartProcess(name string, args ...string) (*Process, error) {
	path, err := testtool.Find(name)
	if err != nil {
		return nil, err
	}
	p := &Process{command: exec.Command(path, args...)}
	p.command.Env = testtool.CleanEnvironment(os.TempDir())
	return p, p.command.Start()
}

// Stop kills the process and waits for it.
func (p *Process) Stop() {
	_ = p.command.Process.Kill()
	_ = p.command.Wait()
}

// StartWebServer starts a Pushgateway or a Prometheus, and waits until it is ready.
func StartWebServer(ctx context.Context, name string, args ...string) (*Process, error) {
	address, err := FreeAddress()
	if err != nil {
		return nil, err
	}
	p, err := StartProcess(name, append(args, "--web.listen-address="+address)...)
	if err != nil {
		return nil, err
	}
	p.URL = "http://" + address
	err = Eventually(ctx, func() error {
		_, err := p.Get(ctx, "/-/ready")
		return err
	})
	if err != nil {
		p.Stop()
		return nil, fmt.Errorf("%s did not become ready: %w", name, err)
	}
	return p, nil
}

// FreeAddress returns a port of loopback that nothing listens on.
func FreeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

// Get returns a page of the server.
func (p *Process) Get(ctx context.Context, path string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, p.URL+path, nil)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s: %s", path, response.Status, body)
	}
	return string(body), err
}
