package main

import (
	"fmt"
	"log"
	"os"
)

// What the clients of one driver share: a name server and a lifetime.
type clients struct {
	nameServers    []string
	shutdowns      []func() error
	count          int
	latestProducer *sender
}

// Clients with the same id share connections and cached routes, so each gets its own.
func (c *clients) newInstanceName() string {
	c.count++
	return fmt.Sprintf("driver-%d-%d", os.Getpid(), c.count)
}

func (c *clients) atExit(shutdown func() error) {
	c.shutdowns = append(c.shutdowns, shutdown)
}

func (c *clients) close() {
	for _, shutdown := range c.shutdowns {
		if err := shutdown(); err != nil {
			log.Print(err)
		}
	}
}
