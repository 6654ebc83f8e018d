package git

import (
	"context"
	"os/exec"
)

// Command is a SHIM.
func Command(ctx context.Context, root string, args ...string) *exec.Cmd {
	return ask(args...).command(ctx, Checkout{Root: root})
}

// Output is a SHIM.
func Output(ctx context.Context, root, stdin string, args ...string) (string, error) {
	return query{args: args, stdin: stdin}.output(ctx, Checkout{Root: root})
}

// Paths is a SHIM.
func Paths(ctx context.Context, root, stdin string, args ...string) ([]string, error) {
	return query{args: args, stdin: stdin}.list(ctx, Checkout{Root: root})
}
