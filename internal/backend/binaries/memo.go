package binaries

import "sync"

// memo is a map for concurrent use in which the first value for a key stands. Its zero value is empty.
type memo[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]V
}

func (m *memo[K, V]) load(key K) (V, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	value, found := m.values[key]
	return value, found
}

// keep stores a value unless the key has one, and returns the one that stands.
func (m *memo[K, V]) keep(key K, value V) V {
	m.mu.Lock()
	defer m.mu.Unlock()
	if first, found := m.values[key]; found {
		return first
	}
	if m.values == nil {
		m.values = map[K]V{}
	}
	m.values[key] = value
	return value
}

// get returns the key's value, computing it if there is none. Errors are not kept.
func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	if value, found := m.load(key); found {
		return value, nil
	}
	value, err := compute()
	if err != nil {
		return value, err
	}
	return m.keep(key, value), nil
}
