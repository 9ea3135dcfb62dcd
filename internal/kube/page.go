package kube

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"google.golang.org/protobuf/encoding/protowire"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
)

// A page is one reply to a list. Its pods stay encoded until each is judged,
// because a decoded page takes several times the memory.
type page struct {
	meta    metav1.ListMeta
	encoded [][]byte
	// decoded is used instead if a proxy has answered in JSON.
	decoded []corev1.Pod
}

// The field numbers of runtime.Unknown, the envelope, and of PodList in it.
const (
	envelopeRawField = 2
	listMetaField    = 1
	listItemField    = 2
)

var (
	protobufMagic = []byte("k8s\x00")
	errNotAList   = errors.New("the reply is not a whole list of pods")
)

// fetchPage reads a page into buffer, which the page then refers to.
func fetchPage(ctx context.Context, request *rest.Request, buffer *bytes.Buffer) (page, error) {
	body, err := request.Stream(ctx)
	if err != nil {
		return page{}, err
	}
	defer body.Close()
	buffer.Reset()
	if _, err := buffer.ReadFrom(body); err != nil {
		return page{}, fmt.Errorf("the reply broke off: %w", err)
	}
	return splitPage(buffer.Bytes())
}

func splitPage(data []byte) (page, error) {
	envelope, isProtobuf := bytes.CutPrefix(data, protobufMagic)
	if !isProtobuf {
		var list corev1.PodList
		if err := json.Unmarshal(data, &list); err != nil || list.Kind != "PodList" {
			return page{}, errNotAList
		}
		return page{meta: list.ListMeta, decoded: list.Items}, nil
	}
	lists, err := fieldsNumbered(envelope, envelopeRawField)
	if err != nil || len(lists) != 1 {
		return page{}, errNotAList
	}
	var p page
	metas, err := fieldsNumbered(lists[0], listMetaField)
	if err != nil || len(metas) != 1 || p.meta.Unmarshal(metas[0]) != nil {
		return page{}, errNotAList
	}
	p.encoded, err = fieldsNumbered(lists[0], listItemField)
	return p, err
}

// fieldsNumbered returns the embedded messages of one field, without copying.
func fieldsNumbered(message []byte, want protowire.Number) ([][]byte, error) {
	var found [][]byte
	for len(message) > 0 {
		number, kind, length := protowire.ConsumeField(message)
		if length < 0 {
			return nil, errNotAList
		}
		if number == want && kind == protowire.BytesType {
			value, _ := protowire.ConsumeBytes(message[protowire.SizeTag(number):])
			found = append(found, value)
		}
		message = message[length:]
	}
	return found, nil
}

func (p page) each(visit func(pod *corev1.Pod, following int) error) error {
	count := len(p.encoded) + len(p.decoded)
	for i := range count {
		pod, err := p.pod(i)
		if err != nil {
			return fmt.Errorf("cannot decode a pod: %w", err)
		}
		following := 0
		// The server counts what is left only for a list without selectors.
		if later := p.meta.RemainingItemCount; later != nil {
			following = int(*later) + count - i - 1
		}
		if err := visit(pod, following); err != nil {
			return err
		}
	}
	return nil
}

func (p page) pod(i int) (*corev1.Pod, error) {
	if p.decoded != nil {
		return &p.decoded[i], nil
	}
	pod := &corev1.Pod{}
	return pod, pod.Unmarshal(p.encoded[i])
}
