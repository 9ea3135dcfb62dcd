package survey

import (
	"hash/maphash"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"podsweep/rules"
)

// maxJobPods bounds the memory. Any further pods count as uncovered.
const maxJobPods = 200_000

// jobPods has the finished pods that no rule for pods covers, until their Jobs are visited.
type jobPods struct {
	// byJob has each pod's tally, under a hash of its Job.
	byJob map[uint64][]*tally
	count int
}

var jobSeed = maphash.MakeSeed()

func hashOfJob(namespace, name string, uid types.UID) uint64 {
	return maphash.Comparable(jobSeed, [3]string{namespace, name, string(uid)})
}

func (j *jobPods) add(pod *corev1.Pod, countedIn *tally) {
	for _, ref := range pod.OwnerReferences {
		if ref.Kind == "Job" && ref.APIVersion == "batch/v1" && j.count < maxJobPods {
			job := hashOfJob(pod.Namespace, ref.Name, ref.UID)
			j.byJob[job] = append(j.byJob[job], countedIn)
			j.count++
			return
		}
	}
}

// cover counts a Job's pods as covered, if the rules cover the Job.
func (j *jobPods) cover(job *batchv1.Job, given *rules.Set, now time.Time) {
	key := hashOfJob(job.Namespace, job.Name, job.UID)
	pods := j.byJob[key]
	delete(j.byJob, key)
	if j.count -= len(pods); len(pods) > 0 && len(given.CoveringJob(job, now)) > 0 {
		for _, countedIn := range pods {
			countedIn.uncovered--
		}
	}
}
