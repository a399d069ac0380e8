package binaries

import "sync"

// memo is a sync.Map with types, in which the first value for a key stays.
type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) load(key K) (V, bool) {
	stored, found := m.values.Load(key)
	value, _ := stored.(V)
	return value, found
}

func (m *memo[K, V]) loadOrStore(key K, value V) V {
	stored, _ := m.values.LoadOrStore(key, value)
	return stored.(V)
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
	return m.loadOrStore(key, value), nil
}
