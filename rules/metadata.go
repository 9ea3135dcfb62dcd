package rules

import "time"

func readNamespace(v value, r *rule) test {
	r.namespaces = v.globs(nameAlphabet)
	return func(s *subject) finding {
		return s.saw(r.namespaces.match(s.pod.Namespace), func() string { return s.pod.Namespace })
	}
}

func readPodName(v value, _ *rule) test {
	names := v.globs(podNameAlphabet)
	return func(s *subject) finding {
		return s.saw(names.match(s.pod.Name), func() string { return s.pod.Name })
	}
}

func readTerminating(v value, _ *rule) test {
	want := v.choice("true", "false") == "true"
	return func(s *subject) finding {
		return s.saw(s.terminating() == want, func() string {
			if s.terminating() {
				return "deletionTimestamp " + s.pod.DeletionTimestamp.UTC().Format(time.RFC3339)
			}
			return "not terminating"
		})
	}
}

func (s *subject) terminating() bool { return s.pod.DeletionTimestamp != nil }
