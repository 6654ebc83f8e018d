package rules

import "sync"

// lazy is a value that is computed at its first use. Unlike sync.OnceValue, it costs nothing until then.
type lazy[T any] struct {
	once  sync.Once
	value T
}

func (l *lazy[T]) get(compute func() T) T {
	l.once.Do(func() { l.value = compute() })
	return l.value
}

// OnceMap computes the value for each key once. It is safe for concurrent use.
type OnceMap[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]*lazy[V]
}

// Get returns the value for a key, and computes it if this is the first call.
func (m *OnceMap[K, V]) Get(key K, compute func() V) V {
	m.mu.Lock()
	if m.values == nil {
		m.values = map[K]*lazy[V]{}
	}
	value := m.values[key]
	if value == nil {
		value = &lazy[V]{}
		m.values[key] = value
	}
	m.mu.Unlock()
	return value.get(compute)
}
