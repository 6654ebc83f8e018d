package diag

import "fmt"

// Error returns a finding that stops a command, such as one about the configuration, without its level and check.
func (f Finding) Error() string { return fmt.Sprintf("%s:%d: %s", f.Path, f.Line, f.Message) }
