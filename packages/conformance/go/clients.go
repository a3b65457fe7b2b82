package main

import (
	"fmt"
	"log"
	"os"
	"sync"
	"sync/atomic"

	"github.com/apache/rocketmq-client-go/v2/primitive"
)

// What the clients of one driver share: a name server and a lifetime.
type clients struct {
	nameServers   []string
	shutdowns     []func() error
	shutdownsLock sync.Mutex
	count         atomic.Int32
	questions     questions
	// The clients that the test closes itself, by the names that it gave them.
	named sync.Map
	// Which listener of the test decides each message that is being sent in a transaction.
	transactions   sync.Map
	latestProducer *sender
}

// Clients with the same id share connections and cached routes, so each gets its own.
func (c *clients) newInstanceName() string {
	return fmt.Sprintf("driver-%d-%d", os.Getpid(), c.count.Add(1))
}

func (c *clients) atExit(shutdown func() error) {
	c.shutdownsLock.Lock()
	defer c.shutdownsLock.Unlock()
	c.shutdowns = append(c.shutdowns, shutdown)
}

func (c *clients) close() {
	for _, shutdown := range c.shutdowns {
		if err := shutdown(); err != nil {
			log.Print(err)
		}
	}
}

func (c *clients) traceConfig(group string) *primitive.TraceConfig {
	return &primitive.TraceConfig{GroupName: group, Access: primitive.Local, NamesrvAddrs: c.nameServers}
}
