package hosttest

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tidwall/gjson"
)

const hostTimeout = 3 * time.Minute

// permitAll stands in for a user who agrees: even with acceptEdits, the host asks before it writes under .claude/.
const permitAll = `{"hooks": {"PermissionRequest": [{"hooks": [{"type": "command", "command":
"echo '{\"hookSpecificOutput\": {\"hookEventName\": \"PermissionRequest\", ` +
	`\"decision\": {\"behavior\": \"allow\"}}}'"}]}]}}`

// Run plays a script through one version of the host.
func (s *Sandbox) Run(version string, script Script) Result {
	s.t.Helper()
	host := Host(s.t, version)
	if len(script.Prompts) == 0 {
		script.Prompts = []string{"Go ahead."}
	}
	perProcess := len(script.Prompts)
	if script.Resume {
		perProcess = 1
	}
	var result Result
	var err error
	result.Main, result.Sub = WithModel(script, func(env []string) {
		args := append([]string{
			"--print", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose", "--include-hook-events",
			"--permission-mode", "acceptEdits", "--allowedTools", "Bash,Read,Write,Edit,NotebookEdit,Agent,Task,Skill",
			"--settings", permitAll, "--permission-prompt-tool", "stdio", // without a way to ask, older hosts skip that hook
		}, script.Args...)
		for prompts := range slices.Chunk(script.Prompts, perProcess) {
			command := s.Command(host, args...)
			command.Env = append(command.Env, env...)
			if err = result.converse(command, prompts); err != nil {
				return
			}
			args = append(args, "--continue")
		}
	})
	if err != nil {
		s.t.Fatalf("Claude Code %s: %v\n%s\n%v", version, err, result.Stderr, result.Stream)
	}
	result.Transcripts, err = doublestar.FilepathGlob(s.ConfigDir() + "/projects/**/*.jsonl")
	check(s.t, err)
	return result
}

// WithModel serves a script's turns while use runs, and returns the requests. A host that use starts with env
// talks to that model and to nothing else. use runs on another goroutine, so it must not call t.Fatal.
func WithModel(script Script, use func(env []string)) (main, sub []Request) {
	scripted := &model{script: script}
	done := make(chan struct{})
	go func() {
		defer close(done)
		leaveNetwork()
		server := httptest.NewServer(scripted)
		defer server.Close()
		use(append([]string{
			"ANTHROPIC_BASE_URL=" + server.URL, "ANTHROPIC_API_KEY=dummy",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1",
			"HTTPS_PROXY=" + server.URL, "NO_PROXY=127.0.0.1", // a dead end, for where leaveNetwork cannot
		}, script.Env...))
	}()
	<-done
	return scripted.main, scripted.sub
}

// converse runs one host process, and sends it each prompt when the one before has its result.
func (r *Result) converse(command *exec.Cmd, prompts []string) error {
	var stderr bytes.Buffer
	command.Stderr = &stderr
	command.WaitDelay = time.Second
	stdin, inErr := command.StdinPipe()
	stdout, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr, command.Start()); err != nil {
		return err
	}
	defer time.AfterFunc(hostTimeout, func() { _ = command.Process.Signal(os.Kill) }).Stop()

	next := func() {
		if len(prompts) == 0 {
			_ = stdin.Close()
			return
		}
		fmt.Fprintln(stdin, encode(object{"type": "user", "message": object{"role": "user", "content": prompts[0]}}))
		prompts = prompts[1:]
	}
	next()
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, 1<<30)
	for lines.Scan() {
		line := gjson.Parse(lines.Text())
		r.Stream = append(r.Stream, line)
		if line.Get("type").Str == "result" {
			next()
		}
	}
	err := command.Wait()
	r.Stderr += stderr.String()
	return errors.Join(err, lines.Err())
}
