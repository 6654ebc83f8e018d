package hosttest

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Result is what one conversation with the host left behind.
type Result struct {
	Main, Sub   []Request      // request i is answered by turn i, so the results of turn i are in request i+1
	Stream      []gjson.Result // the lines of the host's stream-json output
	Stderr      string
	Transcripts []string // every transcript in the sandbox, subagents' too
}

// Request is what the model is sent for one turn.
type Request struct {
	Sub   bool // it comes from a subagent
	Index int
	Text  string // the system prompt, messages and tool results, but not the inputs of the model's own calls
	New   string // the part of Text since the model's last turn; all of it at a start and after a compaction
	Body  gjson.Result
}

func newRequest(body gjson.Result, sub bool, earlier []Request) Request {
	request := Request{Sub: sub, Index: len(earlier), Body: body, Text: text(body.Get("system"), body.Get("messages"))}
	request.New = request.Text
	messages := body.Get("messages").Array()
	if len(earlier) == 0 || len(messages) <= len(earlier[len(earlier)-1].Body.Get("messages").Array()) {
		return request
	}
	for i, message := range slices.Backward(messages) {
		if message.Get("role").Str == "assistant" {
			request.New = text(messages[i+1:]...)
			break
		}
	}
	return request
}

// text joins the text in messages and content blocks, however they are nested.
func text(nodes ...gjson.Result) string {
	var parts []string
	for _, node := range nodes {
		part := node.Str
		if node.IsArray() {
			part = text(node.Array()...)
		} else if node.IsObject() {
			part = text(node.Get("text"), node.Get("content"))
		}
		if part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "\n")
}

// HookReplies returns what the hooks printed, leaving out those that printed nothing.
func (r Result) HookReplies() []gjson.Result {
	var replies []gjson.Result
	for _, line := range r.Stream {
		stdout := line.Get("stdout").Str
		if line.Get("subtype").Str == "hook_response" && line.Get("hook_event").Str != "PermissionRequest" && stdout != "" {
			replies = append(replies, gjson.Parse(stdout))
		}
	}
	return replies
}

// SystemMessages returns what the hooks said to the user.
func (r Result) SystemMessages() []string {
	var messages []string
	for _, reply := range r.HookReplies() {
		if message := reply.Get("systemMessage"); message.Exists() {
			messages = append(messages, message.Str)
		}
	}
	return messages
}
