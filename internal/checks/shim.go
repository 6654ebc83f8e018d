package checks

import (
	"context"

	"rulekeeper/internal/config"
	"rulekeeper/internal/diag"
	"rulekeeper/internal/edit"
	"rulekeeper/internal/lint"
	"rulekeeper/internal/rules"
)

// Listing is a SHIM.
type Listing = lint.Lister

// Options is a SHIM.
type Options struct {
	Paths   []string
	Listing Listing
}

// Repair is a SHIM.
type Repair struct {
	edit.Change
	Faults []diag.Finding
}

// Changed is a SHIM.
func Changed(ctx context.Context, project *rules.Project, settings config.Config, paths []string) ([]diag.Finding, error) {
	return On(project, settings).Changed(ctx, paths)
}

// Standing is a SHIM.
func Standing(ctx context.Context, project *rules.Project, settings config.Config) ([]diag.Finding, error) {
	return On(project, settings).Standing(ctx)
}

// Repairs is a SHIM.
func Repairs(ctx context.Context, project *rules.Project, settings config.Config, options Options) ([]Repair, error) {
	fixes, err := On(project, settings).Fixes(ctx, options.Paths, options.Listing)
	var repairs []Repair
	for _, fix := range fixes {
		repairs = append(repairs, Repair{edit.Change{Path: fix.Path, Before: []byte(fix.Before), After: []byte(fix.After)}, fix.Findings})
	}
	return repairs, err
}

// HeaderFindings is a SHIM.
func HeaderFindings(ctx context.Context, project *rules.Project, settings config.Config, options Options) ([]diag.Finding, error) {
	result, err := On(project, settings).Run(ctx, lint.Options{Paths: options.Paths, Lister: options.Listing, OnlyFixing: true})
	return result.Findings, err
}
