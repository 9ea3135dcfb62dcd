//go:build node

// Package node runs podsweep against a real kubelet. All tests share one node,
// so those that disturb it or fill it do not call t.Parallel.
package node

import (
	"testing"

	"podsweep/internal/testkit/testnode"
)

var node *testnode.Node

func TestMain(m *testing.M) {
	testnode.Main(func(booted *testnode.Node) int {
		node = booted
		return m.Run()
	})
}
