package testcluster

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"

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
	return startLogging(nil, name, args...)
}

func startLogging(log io.Writer, name string, args ...string) (*Process, error) {
	path, err := testtool.Find(name)
	if err != nil {
		return nil, err
	}
	p := &Process{command: exec.Command(path, args...)}
	p.command.Env, p.command.Stderr = testtool.CleanEnvironment(os.TempDir()), log
	return p, p.command.Start()
}

// Stop kills the process and waits for it.
func (p *Process) Stop() {
	_ = p.command.Process.Kill()
	_ = p.command.Wait()
}

var listeningOn = regexp.MustCompile(`msg="Listening on".* address=(\S+)\s`)

// Listen starts a Pushgateway or a Prometheus, and returns its address. The server
// picks the port, since one that was picked for it could be taken in between.
func Listen(ctx context.Context, name string, args ...string) (p *Process, address string, err error) {
	log, err := os.CreateTemp("", "podsweep-"+name+"-")
	if err != nil {
		return nil, "", err
	}
	defer os.Remove(log.Name())
	defer log.Close()
	if p, err = startLogging(log, name, append(args, "--web.listen-address=127.0.0.1:0")...); err != nil {
		return nil, "", err
	}
	err = Eventually(ctx, func() error {
		logged, err := os.ReadFile(log.Name())
		if err != nil {
			return err
		}
		found := listeningOn.FindSubmatch(logged)
		if found == nil {
			return fmt.Errorf("%s does not say where it listens:\n%s", name, logged)
		}
		address = string(found[1])
		return nil
	})
	if err != nil {
		p.Stop()
		return nil, "", err
	}
	return p, address, nil
}

// StartWebServer is Listen for plain HTTP, and waits until the server is ready.
func StartWebServer(ctx context.Context, name string, args ...string) (*Process, error) {
	p, address, err := Listen(ctx, name, args...)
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
