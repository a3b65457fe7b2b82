package main

import (
	"fmt"

	"github.com/apache/rocketmq-client-go/v2"
)

// Acts on a client that the test has named.
type controlJob struct {
	Name, Action string
}

func (job *controlJob) run(clients *clients) (any, error) {
	client, open := clients.named.Load(job.Name)
	if !open {
		return nil, fmt.Errorf("no client is named %q", job.Name)
	}
	switch job.Action {
	case "pause":
		client.(rocketmq.PushConsumer).Suspend()
	case "resume":
		client.(rocketmq.PushConsumer).Resume()
	case "close":
		clients.named.Delete(job.Name)
		return nil, client.(interface{ Shutdown() error }).Shutdown()
	default:
		return nil, fmt.Errorf("unknown action %q", job.Action)
	}
	return nil, nil
}
