package hook

import (
	"os"
	"path/filepath"
	"time"

	"github.com/rs/zerolog"

	"rulekeeper/internal/fsys"
)

const maxLogSize = 512 << 10 // past it, the log replaces the one before

// log records a fault or a hold. A healthy event writes nothing, and neither does any event's content.
func (h *handler) log() {
	if h.err == nil && h.reply.Deny == "" {
		return
	}
	path := filepath.Join(string(h.folder), "hook.log")
	_ = h.folder.Create(func() error {
		if info, err := os.Stat(path); err == nil && info.Size() > maxLogSize {
			_ = os.Rename(path, path+".1")
		}
		file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND|fsys.NoWait, 0o600)
		if err != nil {
			return err
		}
		zerolog.ErrorHandler = func(error) {} // a full disk is no reason to speak on stderr
		logger := zerolog.New(file)
		logger.Err(h.err).Time("time", time.Now().UTC()).
			Str("event", string(h.event.Name)).Str("session", h.event.Session).Bool("held", h.reply.Deny != "").Send()
		return file.Close()
	})
}
