package sweep

import (
	"context"
	"errors"
	"sync"
	"time"

	"podsweep/internal/kube"
)

// A step is a part of a pod's removal.
type step uint8

const (
	archiving step = iota
	removing
)

// A dispatcher runs a queue's tasks on workers. Only its own goroutine touches
// the queue and the pods' outcomes; the workers send it their news.
type dispatcher struct {
	queue *queue
	stop  context.CancelCauseFunc
	// onRemoval may be nil.
	onRemoval func(pod *Pod, left int)
	news      chan func()
	// front is the task that has yet to send its first request. None starts behind
	// it, which keeps the order, and lets a pod that has begun finish first.
	front *task
}

// dispatch returns when the queue has no more to give, or ctx has ended, and no
// task is in flight. It calls stop if the server is down.
func dispatch(ctx context.Context, stop context.CancelCauseFunc, q *queue, remove func(*Pod, *stallWatch) (kube.Effect, error), onRemoval func(*Pod, int)) {
	d := &dispatcher{queue: q, stop: stop, onRemoval: onRemoval, news: make(chan func(), q.concurrency)}
	tasks := make(chan *task, q.concurrency)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer close(tasks)
	for range min(q.concurrency, q.untried()) {
		workers.Go(func() {
			for t := range tasks {
				watch := &stallWatch{dispatcher: d, task: t}
				effect, err := remove(t.pod, watch)
				d.news <- func() { d.finish(t, watch.step, effect, err) }
			}
		})
	}
	for {
		asked := time.Now()
		if d.front == nil && ctx.Err() == nil {
			if d.front = q.next(); d.front != nil {
				tasks <- d.front
			}
		}
		if q.inFlight() == 0 && (len(q.postponed) == 0 || ctx.Err() != nil) {
			return
		}
		d.wait(ctx, asked)
	}
}

// wait returns after one piece of news, or when a postponed task is due. One that
// was due when the queue was asked waits for a worker, and so for news.
func (d *dispatcher) wait(ctx context.Context, asked time.Time) {
	var due <-chan time.Time
	var ended <-chan struct{}
	if q := d.queue; q.inFlight() == 0 || len(q.postponed) > 0 && q.postponed[0].resumeAt.After(asked) && ctx.Err() == nil {
		due, ended = time.After(time.Until(q.postponed[0].resumeAt)), ctx.Done()
	}
	select {
	case apply := <-d.news:
		apply()
	case <-due:
	case <-ended:
	}
}

func (d *dispatcher) leaveFront(t *task) {
	if d.front == t {
		d.front = nil
	}
}

func (d *dispatcher) finish(t *task, at step, effect kube.Effect, err error) {
	d.leaveFront(t)
	if later, ok := errors.AsType[notYetError](err); ok {
		d.queue.postpone(t, later.at)
		return
	}
	if errors.Is(err, kube.ErrServerDown) {
		d.stop(kube.ErrServerDown)
	}
	pod := t.pod
	pod.Outcome, pod.detail = outcomeOf(effect, err)
	d.queue.finish(t, taskEnd{
		spent: effect.Accepted || effect.Uncertain, at: at,
		removed: pod.Outcome == Deleted, refused: (pod.Outcome == Failed || pod.Outcome == Blocked) && !kube.IsStopped(err),
	})
	if d.onRemoval != nil {
		d.onRemoval(pod, d.queue.expected())
	}
}

// A stallWatch tells the dispatcher when a task has begun, and if it has waited
// long for an answer. Time spent waiting for the rate limit does not count.
type stallWatch struct {
	dispatcher *dispatcher
	task       *task
	step       step
	timer      *time.Timer
	// told is closed once the timer has sent its news.
	told    chan struct{}
	stalled bool
}

func (w *stallWatch) start(at step) {
	d, t := w.dispatcher, w.task
	if w.timer == nil {
		d.news <- func() { d.leaveFront(t) }
	}
	if w.step = at; w.stalled {
		return
	}
	w.told = make(chan struct{})
	w.timer = time.AfterFunc(kube.StallTime, func() {
		d.news <- func() { d.queue.stall(t, at) }
		close(w.told)
	})
}

// stop makes sure that the news of a stall comes before that of the task's end.
func (w *stallWatch) stop() {
	if !w.stalled && !w.timer.Stop() {
		<-w.told
		w.stalled = true
	}
}
