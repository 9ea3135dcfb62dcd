package podcel

import (
	"strings"
	"time"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"
)

// namedZone gives the zone if function is a method of a timestamp, such as
// getHours, and name is not an offset such as +01:00.
func namedZone(function, name string) (zone *time.Location, isNamed bool, err error) {
	if !strings.HasPrefix(function, "get") || strings.Contains(name, ":") {
		return nil, false, nil
	}
	zone, err = time.LoadLocation(name)
	return zone, true, err
}

// loadZoneOnce replaces a call such as getHours("Europe/Berlin"). CEL would read
// the zone's file for each pod, which costs as much as decoding the pod.
func loadZoneOnce(step interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	call, ok := step.(interpreter.InterpretableCall)
	if !ok || len(call.Args()) != 2 {
		return step, nil
	}
	literal, ok := call.Args()[1].(interpreter.InterpretableConst)
	if !ok {
		return step, nil
	}
	name, isString := literal.Value().(types.String)
	zone, isNamed, err := namedZone(call.Function(), string(name))
	if !isString || !isNamed || err != nil {
		return step, nil
	}
	return interpreter.NewCall(call.ID(), call.Function(), call.OverloadID(), call.Args(), func(args ...ref.Val) ref.Val {
		t, ok := args[0].(types.Timestamp)
		if !ok {
			return types.MaybeNoSuchOverloadErr(args[0])
		}
		_, offset := t.In(zone).Zone()
		return types.Timestamp{Time: t.UTC().Add(time.Duration(offset) * time.Second)}.Receive(call.Function(), "", nil)
	}), nil
}
