package podcel

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

const long = "pod.metadata.annotations.long"

func podWithLongAnnotation() *corev1.Pod {
	pod := &corev1.Pod{}
	pod.Name, pod.Annotations = "web-1", map[string]string{"long": strings.Repeat("a", 200_000)}
	return pod
}

func repeatStep(first, step string, times int) string {
	return "[" + first + "]" + strings.Repeat(".map(x, "+step+")", times)
}

func TestRunawayWorkIsStopped(t *testing.T) {
	literal := `"` + strings.Repeat("a", 300) + `"`
	list, tree := repeatStep("[1]", "x + x", 40), repeatStep("dyn(1)", "dyn([x, x])", 40)
	for name, source := range map[string]string{
		"nested replace":      literal + `.replace("a", ` + literal + `).replace("a", ` + literal + `) == ""`,
		"replace into itself": long + `.replace("a", ` + long + `) == ""`,
		"replace of nothing":  long + `.replace("", ` + long + `, -1) == ""`,
		"long separator":      long + `.substring(0, 20000).split("").join(` + long + `) == ""`,
		"long search":         long + `.indexOf(` + long + ` + "b") == 0`,
		"long match":          long + `.matches("[ab]{1000}[ab]{1000}c")`,
		"join of a list":      repeatStep(`["a"]`, "x + x", 40) + `[0].join() == ""`,
		"format of a tree":    `"%s".format([` + tree + `]) == ""`,
		"equal trees":         tree + " == " + tree,
		"unequal optionals":   "optional.of(" + tree + ") != optional.of(" + tree + ")",
		"in a list":           "2 in " + list + "[0]",
		"unwrap":              repeatStep("[optional.of(1)]", "x + x", 40) + "[0].unwrapOpt().size() == 0",
		"doubled by adding":   repeatStep(long, "x + x", 30) + ".size() == 0",
		"doubled by format":   repeatStep(long, `"%s%s".format([x, x])`, 30) + ".size() == 0",
		"copied in a loop":    long + `.substring(0, 3000).split("").map(x, bytes(` + long + `)).size() == 0`,
	} {
		if _, err := Eval(must(Compile(source)), podWithLongAnnotation(), now); err == nil || !strings.Contains(err.Error(), "cost limit exceeded") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestOrdinaryWorkOnLongTextIsDone(t *testing.T) {
	for _, source := range []string{
		long + `.contains("aa") && ` + long + `.matches("^a+$") && !matches(` + long + `, "[0-9]{40}")`,
		long + `.size() == 200000 && ` + long + ` == ` + long + ` && ` + long + ` != pod.metadata.name`,
		`!(` + long + ` in ["a", "b"]) && "long" in pod.metadata.annotations && pod.metadata == pod.metadata`,
		`pod.metadata.name.replace("x", ` + long + `) == "web-1" && "aa".replace("a", "b", 1) == "ba"`,
		`["a", "b"].join("-") == "%s-%s".format(["a", "b"]) && "abab".lastIndexOf("a") == 2 && "abab".indexOf("a", 1) == 2`,
		`pod.metadata.name.matches("^web" + "-[0-9]$") && optional.unwrap([optional.of(1), optional.none()]) == [1]`,
	} {
		if holds, err := Eval(must(Compile(source)), podWithLongAnnotation(), now); !holds {
			t.Errorf("%s does not hold: %v", source, err)
		}
	}
}

func TestHugeTypesLoadAndGiveTheirAnswer(t *testing.T) {
	for _, source := range []string{
		repeatStep("1", "{x: x}", 16) + ".size() == 1",
		repeatStep("1", "[[[[[[[[[[x]]]]]]]]]]", 100) + ".size() == 1",
		repeatStep("1", "{{x: x}: {x: x}}", 100) + ".size() == 1",
		"optional.of(1)" + strings.Repeat(".optMap(x, {x: x})", 30) + ".hasValue()",
		"[1].all(x, " + strings.Repeat("[{x: x}].all(x, ", 30) + "true" + strings.Repeat(")", 31),
		strings.Repeat("[", 200) + strings.Repeat("]", 200) + ".size() == 1",
	} {
		if holds, err := Eval(must(Compile(source)), &corev1.Pod{}, now); !holds {
			t.Errorf("%.60s does not hold: %v", source, err)
		}
	}
}

func TestMistakesAreFoundAfterManyLists(t *testing.T) {
	source := strings.Repeat("1 in [1] &&\n", 2*maxTypedContainers) + `pod.metadata.name in [1]`
	if _, err := Compile(source); err == nil || !strings.Contains(err.Error(), "string with int, which are never equal, at 25:19") {
		t.Errorf("got %v", err)
	}
}
