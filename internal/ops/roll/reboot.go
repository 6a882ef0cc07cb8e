package roll

import (
	"context"
	"errors"
)

// reboot orders one only while the machine has the boot ID that is on record. So a roll that resumes does not
// reboot it a second time.
func (n nodeRun) reboot(ctx context.Context) error {
	if n.now().Before == nil {
		if isDue, err := n.isRebootDue(ctx); err != nil || !isDue {
			return err
		}
		if err := n.recordBoot(ctx); err != nil {
			return err
		}
	}
	n.report(Reboot, "rebooting")
	before, isOrdered := *n.now().Before, false
	err := n.await(ctx, waiting{Event: n.event(Reboot), timeout: n.Timeouts.Reboot}, func() (string, error) {
		bootID, err := n.Machines.BootID(ctx, n.minion)
		if errors.Is(err, ErrSilent) {
			return "the minion is not back", nil
		} else if err != nil {
			return "", err
		}
		health, err := n.health(ctx)
		switch {
		case err != nil || health.BootID != before.OfNode && health.BootID != "":
			return "", err
		case bootID != before.OfMachine:
			return "the minion is back, but the kubelet has not reported a new boot ID", nil
		case !isOrdered:
			isOrdered, err = true, n.orderReboot(ctx)
		}
		return "the machine has not rebooted yet", err
	})
	if err == nil {
		err = n.awaitMinion(ctx)
	}
	n.note(n.target, func(p *Progress) { p.IsRebooted = p.IsRebooted || err == nil })
	return err
}

// awaitMinion is for a machine that has rebooted between the minion's answer and the look at its Node.
func (n nodeRun) awaitMinion(ctx context.Context) error {
	return n.await(ctx, waiting{Event: n.event(Reboot), timeout: n.Timeouts.Reboot}, func() (string, error) {
		if _, err := n.Machines.BootID(ctx, n.minion); !errors.Is(err, ErrSilent) {
			return "", err
		}
		return "the minion is not back", nil
	})
}

func (n nodeRun) isRebootDue(ctx context.Context) (bool, error) {
	// The work may have restarted the minion.
	if err := n.awaitMinion(ctx); err != nil || n.Reboot == Always {
		return true, err
	}
	needs, err := n.Machines.NeedReboot(ctx, []string{n.minion})
	return needs[n.minion], err
}

func (n nodeRun) recordBoot(ctx context.Context) error {
	bootID, err := n.Machines.BootID(ctx, n.minion)
	if err != nil {
		return err
	}
	health, err := n.health(ctx)
	if err == nil {
		n.note(n.target, func(p *Progress) { p.Before = &Boot{health.BootID, bootID, health.Containers()} })
	}
	return err
}

// orderReboot drains once more, since the work, or a person, may have uncordoned the Node.
func (n nodeRun) orderReboot(ctx context.Context) error {
	if err := n.evict(ctx); err != nil {
		return err
	}
	if err := n.save(ctx); err != nil {
		return err
	}
	return n.Machines.Reboot(ctx, n.minion)
}
