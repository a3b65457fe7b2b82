package main

import (
	"context"
	"fmt"
	"time"

	"github.com/apache/rocketmq-client-go/v2"
	"github.com/apache/rocketmq-client-go/v2/primitive"
)

const replyTimeout = 30 * time.Second

// One send by a producer that startProducerJob started.
type sendJob struct {
	Name, Mode, Listener string
	Message              content
	Timer                map[string]string
}

func (job *sendJob) run(clients *clients) (any, error) {
	client, _ := clients.named.Load(job.Name)
	ctx, message := context.Background(), job.Message.toMessage()
	for property, value := range job.Timer {
		message.WithProperty(property, value)
	}
	switch job.Mode {
	case "plain":
		return describeSent(client.(rocketmq.Producer).SendSync(ctx, message))
	case "transaction":
		clients.transactions.Store(message, job.Listener)
		sent, err := client.(rocketmq.TransactionProducer).SendMessageInTransaction(ctx, message)
		if err != nil {
			return nil, err
		}
		return describeSent(sent.SendResult, nil)
	case "request":
		reply, err := client.(rocketmq.Producer).Request(ctx, replyTimeout, message)
		if err != nil {
			return nil, err
		}
		return seen(reply), nil
	}
	return nil, fmt.Errorf("unknown mode %q", job.Mode)
}

func describeSent(sent *primitive.SendResult, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	return outcome{"status": statusNames[sent.Status], "messageId": sent.MsgID, "queue": seenQueue(sent.MessageQueue)}, nil
}
