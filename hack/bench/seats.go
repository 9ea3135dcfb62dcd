package main

import (
	"errors"
	"fmt"
	"math"

	"k8s.io/client-go/tools/clientcmd/api"

	"podsweep/internal/testkit/testsick"
)

// A seatRow is a value of CONCURRENCY, or zero for the default.
type seatRow int

func (r seatRow) rowID() string { return fmt.Sprint("concurrency-", int(r)) }

func fixedSeatRows() []seatRow { return []seatRow{2, 3, 4} }

// seats compares the defaults with fixed values, under a priority level of three seats.
func (b *bench) seats() error {
	if err := b.write("rules.yaml", finishedRules); err != nil {
		return err
	}
	kit := testsick.New(b.ctx, b.cluster)
	defer kit.Close()
	all, count := append([]seatRow{0}, chosen(fixedSeatRows())...), scaled(300)
	accounts, runs := make([]account, len(all)), make([]timedRun, len(all))
	// Every level is there before any run starts, since a new one changes the others' shares.
	for i, r := range all {
		var err error
		if accounts[i], err = b.newAccount(r.rowID(), api.Cluster{Server: b.cluster.Config.Host, CertificateAuthorityData: b.cluster.Config.CAData}); err != nil {
			return err
		}
		if err := errors.Join(b.seedFinished(r.rowID(), count), kit.ThreeSeats(r.rowID(), accountName)); err != nil {
			return err
		}
	}
	err := runTogether(all, func(i int) (err error) {
		args := []string{"run", "-n", all[i].rowID()}
		if all[i] > 0 {
			args = append(args, "--concurrency", fmt.Sprint(int(all[i])))
		}
		runs[i], err = b.timed(accounts[i], args...)
		return err
	})
	if err != nil {
		return err
	}

	best := math.Inf(1)
	for _, run := range runs[1:] {
		if run.outcomes["deleted"] == count {
			best = min(best, run.seconds)
		}
	}
	if math.IsInf(best, 1) {
		return errors.New("no fixed CONCURRENCY removed all the pods")
	}
	fmt.Printf("\n| %d pods, 3 seats | Wall s | Deleted | Failed | Wall / the best fixed | All deleted, within 1.25 |\n| --- | --- | --- | --- | --- | --- |\n", count)
	for i, run := range runs {
		name, within := fmt.Sprintf("`CONCURRENCY` %d", all[i]), ""
		if all[i] == 0 {
			name, within = "the defaults", yesOrNo(run.outcomes["deleted"] == count && run.seconds <= 1.25*best)
		}
		fmt.Printf("| %s | %.1f | %d | %d | %.2f | %s |\n", name, run.seconds, run.outcomes["deleted"], run.outcomes["failed"], run.seconds/best, within)
	}
	return nil
}
