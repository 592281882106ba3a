package main

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/farsight/farsight/internal/run"
	"github.com/spf13/cobra"
)

func TestServe(t *testing.T) {
	path := filepath.Join(t.TempDir(), "games.db")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	printed, stdout := io.Pipe()
	var stderr strings.Builder
	status := make(chan int, 1)
	go func() {
		defer stdout.Close()
		status <- execute(ctx, []string{"serve", "--db", path, "--addr", "127.0.0.1:0", "--json"}, nil, stdout, &stderr)
	}()
	var announced struct{ URL string }
	if err := json.NewDecoder(printed).Decode(&announced); err != nil {
		t.Fatal(err, stderr.String())
	}
	go io.Copy(io.Discard, printed)

	mustRun(t, "selfplay", "--db", path, "--games", "1", "--depth", "1")
	response, err := http.Get(announced.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if page, _ := io.ReadAll(response.Body); !strings.Contains(string(page), `href="/games/1"`) {
		t.Errorf("the page lacks the new game:\n%s", page)
	}
	mustFail(t, exitFailed, "choose another --addr", "serve", "--db", path, "--addr", response.Request.URL.Host)
	stop()
	if <-status != exitDone || stderr.Len() > 0 {
		t.Errorf("stopping failed: %s", stderr.String())
	}
}

func TestServeRefusesBadFlags(t *testing.T) {
	mustFail(t, exitUsage, "HOST:PORT", "serve", "--addr", "8080")
	path := filepath.Join(t.TempDir(), "notes.txt")
	if err := os.WriteFile(path, []byte(strings.Repeat("notes ", 200)), 0o600); err != nil {
		t.Fatal(err)
	}
	mustFail(t, exitFailed, "notes.txt", "serve", "--db", path, "--addr", "127.0.0.1:0")
}

func TestServeWarnsBeyondLoopback(t *testing.T) {
	if address := serveCommand().Flag("addr").DefValue; !strings.HasPrefix(address, "127.0.0.1:") {
		t.Errorf("the default address is %s", address)
	}
	for ip, warns := range map[string]bool{"127.0.0.1": false, "::1": false, "::": true, "192.0.2.1": true} {
		var cmd cobra.Command
		var stderr strings.Builder
		cmd.SetOut(io.Discard)
		cmd.SetContext(run.WithReporter(t.Context(), run.NewReporter(&stderr)))
		if err := announce(&cmd, net.TCPAddr{IP: net.ParseIP(ip), Port: 80}); err != nil || strings.Contains(stderr.String(), "Warning") != warns {
			t.Errorf("%s: %v, %q", ip, err, stderr.String())
		}
	}
}
