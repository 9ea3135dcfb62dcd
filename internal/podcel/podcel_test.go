package podcel

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestMistakesAreRefused(t *testing.T) {
	for source, want := range map[string]string{
		`pod.metadata.labels.pinned == true`:                                                  `compares string with bool, which are never equal, at 1:28 of the expression; write "true" in quotes`,
		`pod.metadata.labels[?"env"] != "prod"`:                                               "orValue()",
		`pod.metadata.?labels.env != "prod"`:                                                  "orValue()",
		`pod.metadata.labels[?"env"] != null`:                                                 "orValue()",
		`pod.metadata.labels[?"env"] in ["prod"]`:                                             "orValue()",
		`pod.metadata.labels[?"env"].startsWith("p")`:                                         "orValue()",
		`pod.metadata.labels[?"env"] == optional.of(1)`:                                       "string with int",
		`pod.metadata.?labels.pinned.orValue(false) == true`:                                  "string with bool",
		`pod.metadata.labels.a == true || pod.metadata.labels.b == "true"`:                    "string with bool",
		`pod.metadata.labels.a == true || pod.metadata.labels.a == "yes"`:                     "string with bool",
		`pod.metadata.labels.a == true && pod.metadata.labels.a == "true"`:                    "string with bool",
		`pod.metadata.labels.a != true || pod.metadata.labels.a != "true"`:                    "string with bool",
		`pod.spec.containers == 1 || pod.spec.containers == "1"`:                              "never equal",
		`pod.metadata.?labels.pinned.orValue(null) == true`:                                   "string with bool",
		`pod.metadata.?labels.orValue({}).pinned != true`:                                     "string with bool",
		`!pod.metadata.?labels.pinned.orValue(false)`:                                         "needs true or false",
		`(has(pod.metadata.labels.n) ? pod.metadata.labels.n : 0) == 1`:                       "string with int",
		`pod.metadata.labels.n.orValue("") == ""`:                                             "read the field with .?",
		`pod.metadata.labels.n in [1, 2]`:                                                     "string with int",
		`pod.metadata.labels.n in ["a", 2]`:                                                   `"2" in quotes`,
		`1 in pod.metadata.labels`:                                                            "int with string",
		`pod.metadata.labels == {"a": "b", "n": 1}`:                                           "string with int",
		`pod.metadata.labels.exists(k, pod.metadata.labels[k] == 1)`:                          "string with int",
		`pod.metadata.finalizers == "a"`:                                                      "look into the list",
		`pod.metadata.finalizers == ["a", 1]`:                                                 "string with int",
		`"main" in pod.spec.containers`:                                                       "one of the fields of the Container",
		`"a" in pod.metadata.name`:                                                            "contains()",
		`pod.spec.priority == "0"`:                                                            "without quotes",
		`pod.spec.hostNetwork != "true"`:                                                      "without quotes",
		`pod.spec.priority == pod.metadata.name`:                                              "int with string",
		`pod.status.startTime < now`:                                                          "timestamp()",
		`pod.status.startTime != now`:                                                         "timestamp()",
		`pod.metadata.name`:                                                                   "must give true or false",
		`pod.metadata.name.all(c, true)`:                                                      "loops over string",
		`pod.spec.containers.all(c, c.name)`:                                                  "needs true or false",
		`pod.spec.containers.name == "a"`:                                                     "pick an item",
		`!has(pod.metadata.name.first)`:                                                       "has no fields",
		`pod.spec.containers.exists(c, c.resources.limits["nvidia.com/gpu"] == 1)`:            "quantity()",
		`pod.spec.containers.exists(c, c.resources.?limits["nvidia.com/gpu"].orValue(0) > 0)`: "quantity()",
		`pod.spec.containers.exists(c, c.livenessProbe.httpGet.port == true)`:                 "with bool",
		`pod.spec.containers.map(c, c.name).exists(n, n == 1)`:                                "string with int",
		`pod.spec.containers.filter(c, true).all(c, !has(c.imagee))`:                          "write image",
		`pod.spec.containers.map(c, c.resources).all(r, !has(r.limit))`:                       "write limits",
		`pod.spec.containers.map(c, {"c": c}).all(m, !has(m.c.imagee))`:                       "write image",
		`([] + pod.spec.containers).all(c, !has(c.imagee))`:                                   "write image",
		`!has(pod.spec.containers.first().value().imagee)`:                                    "write image",
		`!has((true ? pod.spec : {}).nodeNam)`:                                                "write nodeName",
		`!has(pod.?spec.orValue({}).nodeNam)`:                                                 "write nodeName",
		`pod.?spec.optMap(s, !has(s.nodeNam)).orValue(true)`:                                  "write nodeName",
		`[pod.spec].all(s, !has(s.nodeNam))`:                                                  "write nodeName",
		`{"a": !has(pod.spec.nodeNam)}.a`:                                                     "write nodeName",
		`!("nodeNam" in pod.spec)`:                                                            "write nodeName",
		`!pod["spec"][?"nodeNam"].hasValue()`:                                                 "write nodeName",
		`["hostname", "nodeNam"].all(k, !(k in pod.spec))`:                                    "write nodeName",
		`pod.spec.all(k, k != "nodeNam")`:                                                     "write nodeName",
		`pod.status.containerStatuses[0].state != {"runnng": {}}`:                             "write running",
		`dyn(pod.spec.nodeNam) == 1`:                                                          "write nodeName",
		`quantity("1GB").sign() > 0`:                                                          "no quantity",
		`quantity(pod.spec.overhead.cpu) > quantity("1")`:                                     "isGreaterThan()",
		`quantity(pod.spec.overhead.cpu) == pod.spec.overhead.cpu`:                            "quantity()",
		`now.getHours("Europe/Berln") > 8`:                                                    "no time zone",
	} {
		if _, err := Compile(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}

func TestQuantities(t *testing.T) {
	pod := &corev1.Pod{}
	pod.Annotations = map[string]string{"size": "9Mi", "word": "large", "huge": "1e999999999"}
	for _, source := range []string{
		`quantity("1Gi") == quantity("1024Mi") && quantity("1G") != quantity("1Gi")`,
		`quantity(pod.metadata.annotations.size).isLessThan(quantity("1Gi"))`,
		`quantity("2").isGreaterThan(quantity("1500m")) && !quantity("2").isGreaterThan(quantity("2"))`,
		`quantity("1").compareTo(quantity("2")) == -1 && quantity("-1").sign() == -1 && sign(quantity("0")) == 0`,
		`quantity("1k").add(5).sub(quantity("500m")).asApproximateFloat() == 1004.5`,
		`quantity("1.5Gi").asInteger() == 1610612736 && !quantity("500m").isInteger() && !quantity("1e30").isInteger()`,
		`[quantity("1e30")].all(q, q.add(q) != q)`,
		`isQuantity("1") && !isQuantity(pod.metadata.annotations.word) && !isQuantity(pod.metadata.annotations.huge)`,
	} {
		if holds, err := Eval(must(Compile(source)), pod, now); !holds {
			t.Errorf("%s does not hold: %v", source, err)
		}
	}
	for _, source := range []string{`quantity(pod.metadata.annotations.word).sign() == 0`, `quantity("500m").asInteger() == 0`} {
		if _, err := Eval(must(Compile(source)), pod, now); err == nil {
			t.Errorf("%s is decided", source)
		}
	}
}

func TestNestedLiteralsAreCheckedInGoodTime(t *testing.T) {
	nested := "[pod.metadata.name]" + strings.Repeat(".map(x, [x, [x], x])", 40)
	if _, err := Compile(nested + " == " + nested); err != nil {
		t.Error(err)
	}
}
