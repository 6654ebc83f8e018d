package hosttest

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// model answers the Messages API from a script.
type model struct {
	script Script

	mutex     sync.Mutex
	main, sub []Request
}

type object = map[string]any

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	switch {
	case err == nil && r.URL.Path == "/v1/messages":
		request := gjson.ParseBytes(body)
		turn := m.answer(request)
		time.Sleep(m.script.Pause)
		w.Header().Set("Content-Type", "text/event-stream")
		streamTurn(w, request, turn)
	case err == nil && r.URL.Path == "/v1/messages/count_tokens":
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"input_tokens": %d}`, len(body)/4)
	default:
		http.NotFound(w, r)
	}
}

// answer records a request and picks its turn.
func (m *model) answer(body gjson.Result) Turn {
	if !body.Get("tools.0").Exists() {
		return Turn{} // a side request, such as for the conversation's title
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	sub := isSubagent(body)
	seen := &m.main
	turns := m.script.Turns
	if sub {
		seen = &m.sub
		turns = m.script.SubTurns
	}
	request := newRequest(body, sub, *seen)
	*seen = append(*seen, request)
	if m.script.OnRequest != nil {
		m.script.OnRequest(request)
	}
	if request.Index < len(turns) {
		return turns[request.Index]
	}
	return Turn{}
}

const subagentSummary = "The subagent is done."

// isSubagent looks for the prompt in every message, because a fork's come after its parent's.
func isSubagent(request gjson.Result) bool {
	return strings.Contains(text(request.Get("messages")), subagentPrompt) ||
		strings.Contains(text(request.Get("messages.0")), subagentSummary)
}

func streamTurn(w io.Writer, request gjson.Result, turn Turn) {
	send := func(kind string, event object) {
		event["type"] = kind
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, encode(event))
	}
	sendBlock := func(index int, block, delta object) {
		send("content_block_start", object{"index": index, "content_block": block})
		send("content_block_delta", object{"index": index, "delta": delta})
		send("content_block_stop", object{"index": index})
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	if turn.FullWindow {
		usage["input_tokens"] = 990_000
	}
	send("message_start", object{"message": object{
		"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": request.Get("model").Str,
		"content": []any{}, "usage": usage,
	}})
	for i, call := range turn.Calls {
		sendBlock(i, object{"type": "tool_use", "id": "toolu_" + rand.Text(), "name": call.Tool, "input": object{}},
			object{"type": "input_json_delta", "partial_json": encode(call.Input)})
	}
	stop := "tool_use"
	if len(turn.Calls) == 0 {
		stop = "end_turn"
		summary := "Done."
		if isSubagent(request) {
			summary = subagentSummary // so that it is still known after a compaction
		}
		sendBlock(0, object{"type": "text", "text": ""}, object{
			"type": "text_delta", "text": "<summary>" + summary + "</summary>",
		})
	}
	send("message_delta", object{"delta": object{"stop_reason": stop}, "usage": usage})
	send("message_stop", object{})
}

func encode(value object) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}
