package salt

import (
	"context"
	"time"
)

// engineTick is how often the call of one of Salt's engines does its step, and passes its warnings on.
const engineTick = 250 * time.Millisecond

// RunEngine is the loop of such a call. It returns when ctx ends, a step fails, or the minion has refreshed the pillar
// that the call's settings came from. In each tick the shim reads the minion's events, which would otherwise pile up,
// for some time, and answers no other callback.
func (c *Call) RunEngine(ctx context.Context, reading time.Duration, step func() error) error {
	for ticks := time.Tick(engineTick); ctx.Err() == nil; <-ticks {
		c.LogWarnings()
		if isOutdated, err := c.Ask("is_outdated", reading.Seconds()); err != nil || isOutdated == true {
			return err
		}
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}
