package kube

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
)

// metadataOnly keeps an object's content, which may be large or secret, on the server.
const metadataOnly = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json"

// GetObject calls use once with an object's UID and JSON, which is only the
// metadata unless whole is set. It returns ErrGone if there is no such object.
// Other look-ups may wait for use, so it must not block or keep the JSON.
func (c *Client) GetObject(ctx context.Context, resource Resource, namespace, name string, whole bool, use func(uid types.UID, object []byte)) error {
	reply := objectReply{accept: metadataOnly, name: name, slots: c.memory.largeObjects}
	if whole {
		reply.accept = runtime.ContentTypeJSON
	}
	defer func() { reply.slot.release() }()
	err := c.get(ctx, resource, namespace, name, reply.read)
	if err == nil && reply.body == nil {
		// Waiting longer within the request would count as a slow server.
		if reply.slot, err = reply.slots.take(ctx); err == nil {
			err = c.get(ctx, resource, namespace, name, reply.read)
		}
	}
	if err != nil {
		return err
	}
	reply.slot.keep()
	weight := int64(min(len(reply.body), decodeBytes))
	if err := c.memory.decoding.Acquire(ctx, weight); err != nil {
		return err
	}
	defer c.memory.decoding.Release(weight)
	use(reply.uid, reply.body)
	return nil
}

// An objectReply reads one object. A large one needs a slot.
type objectReply struct {
	accept, name string
	slots        slots

	slot *slot
	uid  types.UID
	// body stays nil if no slot came free in time.
	body []byte
}

func (r *objectReply) read(ctx context.Context, request *rest.Request) error {
	stream, err := request.SetHeader("Accept", r.accept).Stream(ctx)
	if err != nil {
		return err
	}
	defer stream.Close()
	var start bytes.Buffer
	_, err = io.CopyN(&start, stream, largeObjectBytes)
	body := start.Bytes()
	switch {
	case errors.Is(err, io.EOF):
	case err != nil:
		return err
	default:
		if r.slot == nil {
			waiting, cancel := context.WithTimeout(ctx, 2*slotTime)
			defer cancel()
			if r.slot, _ = r.slots.take(waiting); r.slot == nil {
				return ctx.Err()
			}
		}
		if body, err = io.ReadAll(&objectLimit{io.MultiReader(&start, stream), maxObjectBytes}); err != nil {
			return err
		}
	}
	var object struct {
		Metadata struct {
			Name string    `json:"name"`
			UID  types.UID `json:"uid"`
		} `json:"metadata"`
	}
	if json.Unmarshal(body, &object) != nil || object.Metadata.Name != r.name || object.Metadata.UID == "" {
		return errWrongObject
	}
	r.uid, r.body = object.Metadata.UID, body
	return nil
}
