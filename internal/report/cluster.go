package report

import (
	"log/slog"

	"podsweep/internal/terminal"
)

// A Cluster says where a result comes from. Its texts are safe to show. A result
// from a dump has none.
type Cluster struct {
	Context string `json:"context"`
	Server  string `json:"server"`
	// InCluster is set, and Context is empty, if a pod's ServiceAccount is used.
	InCluster bool   `json:"inCluster,omitempty"`
	As        string `json:"as,omitempty"`
}

// NewCluster takes an empty context for the in-cluster configuration, and the
// impersonated user, if any.
func NewCluster(context, server, as string) *Cluster {
	return &Cluster{Context: safe(context), Server: safe(server), InCluster: context == "", As: safe(as)}
}

// String names the context and the server.
func (c *Cluster) String() string {
	name := "context " + c.Context
	if c.InCluster {
		name = "in-cluster configuration"
	}
	name += ", server " + c.Server
	if c.As != "" {
		name += ", as " + c.As
	}
	return name
}

func (c *Cluster) logAttrs() []slog.Attr {
	if c == nil {
		return nil
	}
	attrs := []slog.Attr{slog.String("context", c.Context), slog.String("server", c.Server)}
	if c.InCluster {
		attrs = append(attrs, slog.Bool("inCluster", true))
	}
	if c.As != "" {
		attrs = append(attrs, slog.String("as", c.As))
	}
	return attrs
}

func (p printer) cluster(c *Cluster) {
	if c != nil {
		p.paragraph(terminal.Cyan, "Cluster: "+c.String())
	}
}
