package rules

func readNamespace(v value, r *rule) check {
	r.namespaces = v.globs(nameAlphabet)
	return check{
		test:        func(in input) finding { return holdsIf(r.namespaces.match(in.pod.Namespace)) },
		describe:    func(in input, _ finding) string { return in.pod.Namespace },
		alwaysHolds: r.namespaces.isWildcard(),
	}
}

func readObjectName(v value, r *rule) check {
	names := v.globs(podNameAlphabet)
	r.names = names
	return check{
		test:        func(in input) finding { return holdsIf(names.match(in.pod.Name)) },
		describe:    func(in input, _ finding) string { return in.pod.Name },
		alwaysHolds: names.isWildcard(),
	}
}

func readTerminating(v value, _ *rule) check {
	want := v.choice("true", "false") == "true"
	return check{
		test: func(in input) finding { return holdsIf(in.pod.Terminating() == want) },
		describe: func(in input, _ finding) string {
			if in.pod.Terminating() {
				return "deletionTimestamp " + timestamp(in.pod.DeletionTimestamp.Time)
			}
			return "not terminating"
		},
	}
}
