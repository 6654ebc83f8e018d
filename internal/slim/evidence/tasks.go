package evidence

import (
	"math/bits"
	"slices"
)

const maxTasks = 256

// Tasks is a set of the repository's tasks, with one bit for each.
type Tasks [maxTasks / 64]uint64

func (t *Tasks) add(i int) { t[i/64] |= 1 << (i % 64) }

// With returns the tasks that are in either set.
func (t Tasks) With(other Tasks) Tasks {
	for i := range t {
		t[i] |= other[i]
	}
	return t
}

// Touching returns the tasks that touch one of the areas.
func (r *Repository) Touching(areas []Area) Tasks {
	var all Tasks
	for _, area := range areas {
		all = all.With(r.touched.Get(area, func() Tasks { return r.touchingAny(area.Contains) }))
	}
	return all
}

// touchingAny is Touching for any set of files.
func (r *Repository) touchingAny(has func(name string) bool) Tasks {
	var tasks Tasks
	for i, task := range r.tasks {
		if slices.ContainsFunc(task, has) {
			tasks.add(i)
		}
	}
	return tasks
}

// All returns every task.
func (r *Repository) All() Tasks {
	var tasks Tasks
	for i := range r.tasks {
		tasks.add(i)
	}
	return tasks
}

// ShareOf returns the share that some tasks have of all.
func (r *Repository) ShareOf(tasks Tasks) float64 {
	count := 0
	for _, word := range tasks {
		count += bits.OnesCount64(word)
	}
	return float64(count) / float64(len(r.tasks))
}

// Chance returns the share of tasks that touch one of the areas.
func (r *Repository) Chance(areas ...Area) float64 { return r.ShareOf(r.Touching(areas)) }

// ChanceOf is Chance for any set of files.
func (r *Repository) ChanceOf(has func(name string) bool) float64 {
	return r.ShareOf(r.touchingAny(has))
}
