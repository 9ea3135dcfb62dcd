package sweep

// A question is one request that several lists may need.
type question struct {
	key digest
	// answered is called with mu held.
	answered func() bool
	ask      func()
}

// askEachOnce returns when each question has been asked, here or by another list.
func (r *resolver) askEachOnce(slots requestSlots, questions []question) {
	for len(questions) > 0 {
		var again []question
		var underWay []chan struct{}
		for _, q := range questions {
			slots.take()
			done, mine := r.begin(q)
			if done != nil {
				underWay = append(underWay, done)
			}
			if mine {
				go func() {
					q.ask()
					r.end(q)
					slots.release()
					close(done)
				}()
				continue
			}
			if slots.release(); done != nil {
				// The other list may run out of time, or ask for less.
				again = append(again, q)
			}
		}
		for _, done := range underWay {
			<-done
		}
		questions = again
	}
}

// begin returns nil if the question has its answer.
func (r *resolver) begin(q question) (done chan struct{}, mine bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if q.answered() {
		return nil, false
	}
	if mine = r.asking[q.key] == nil; mine {
		r.asking[q.key] = make(chan struct{})
	}
	return r.asking[q.key], mine
}

func (r *resolver) end(q question) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.asking, q.key)
}
