package main

import "slices"

// regression is weighted least squares with a ridge penalty, over sparse rows.
// Products pass through float64() before they are added: that forbids fused
// multiply-add, so every processor arrives at the same table.
type regression struct {
	rows      []row
	weights   []float64
	priors    []float64
	penalties []float64 // the price of straying from each prior
	pinned    []bool    // solve leaves these weights alone
}

// row says that the weights of its slots should add up to its target.
type row struct {
	slots      []uint16
	target     float64
	importance float64
}

// solve improves the weights by steps of the preconditioned conjugate gradient method.
func (r *regression) solve(steps int) {
	residual := make([]float64, len(r.weights))
	for slot, prior := range r.priors {
		residual[slot] = r.penalties[slot] * prior
	}
	diagonal := slices.Clone(r.penalties)
	for _, row := range r.rows {
		row.spread(row.target, residual)
		row.spread(1, diagonal)
	}
	addScaled(residual, -1, r.apply(r.weights))

	direction := make([]float64, len(r.weights))
	lastSize := 1.0
	for range steps {
		descent := make([]float64, len(r.weights))
		for slot, pinned := range r.pinned {
			if !pinned {
				descent[slot] = residual[slot] / diagonal[slot]
			}
		}
		size := dot(descent, residual)
		if size == 0 {
			return
		}
		addScaled(descent, size/lastSize, direction)
		direction = descent
		lastSize = size

		change := r.apply(direction)
		length := size / dot(direction, change)
		addScaled(r.weights, length, direction)
		addScaled(residual, -length, change)
	}
}

// apply multiplies a vector by the matrix of the normal equations.
func (r *regression) apply(vector []float64) []float64 {
	product := make([]float64, len(vector))
	for slot, penalty := range r.penalties {
		product[slot] = penalty * vector[slot]
	}
	for _, row := range r.rows {
		sum := 0.0
		for _, slot := range row.slots {
			sum += vector[slot]
		}
		row.spread(sum, product)
	}
	return product
}

func (r row) spread(amount float64, into []float64) {
	amount = float64(amount * r.importance)
	for _, slot := range r.slots {
		into[slot] += amount
	}
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += float64(a[i] * b[i])
	}
	return sum
}

func addScaled(to []float64, factor float64, from []float64) {
	for i := range to {
		to[i] += float64(factor * from[i])
	}
}
