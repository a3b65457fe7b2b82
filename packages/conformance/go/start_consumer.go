package main

import (
	"context"
	"time"

	"github.com/apache/rocketmq-client-go/v2"
	"github.com/apache/rocketmq-client-go/v2/consumer"
	"github.com/apache/rocketmq-client-go/v2/primitive"
)

// Starts a push or pull consumer, which asks the test about each message.
type startConsumerJob struct {
	Name, Group, Topic, Tags, SQL, From, ReplyThrough string
	FromMs                                            int64
	Polls, Ordered, Broadcast, Trace                  bool
	MaxRedeliveries                                   *int32
}

var startPositions = map[string]consumer.ConsumeFromWhere{
	"earliest": consumer.ConsumeFromFirstOffset,
	"latest":   consumer.ConsumeFromLastOffset,
	"time":     consumer.ConsumeFromTimestamp,
}

func (job *startConsumerJob) run(clients *clients) (any, error) {
	if job.Polls {
		return nil, job.startPull(clients)
	}
	return nil, job.startPush(clients)
}

func (job *startConsumerJob) startPush(clients *clients) error {
	client, err := rocketmq.NewPushConsumer(job.options(clients)...)
	if err != nil {
		return err
	}
	listener := func(_ context.Context, messages ...*primitive.MessageExt) (consumer.ConsumeResult, error) {
		return job.handle(messages, clients)
	}
	if err := client.Subscribe(job.Topic, job.selector(), listener); err != nil {
		return err
	}
	clients.named.Store(job.Name, client)
	return client.Start()
}

func (job *startConsumerJob) startPull(clients *clients) error {
	client, err := rocketmq.NewPullConsumer(job.options(clients)...)
	if err != nil {
		return err
	}
	if err := client.Subscribe(job.Topic, job.selector()); err != nil {
		return err
	}
	if err := client.Start(); err != nil {
		return err
	}
	clients.named.Store(job.Name, client)
	go func() {
		ctx := context.Background()
		for open := true; open; _, open = clients.named.Load(job.Name) {
			// Its only error says that nothing came.
			if polled, err := client.Poll(ctx, 100*time.Millisecond); err == nil {
				result, _ := job.handle(polled.GetMsgList(), clients)
				client.ACK(ctx, polled, result)
			}
		}
	}()
	return nil
}

func (job *startConsumerJob) options(clients *clients) []consumer.Option {
	options := []consumer.Option{
		consumer.WithNameServer(clients.nameServers),
		consumer.WithInstance(clients.newInstanceName()),
		consumer.WithGroupName(job.Group),
		consumer.WithConsumeFromWhere(startPositions[job.From]),
		consumer.WithConsumeTimestamp(time.UnixMilli(job.FromMs).UTC().Format("20060102150405")),
		consumer.WithConsumerOrder(job.Ordered),
		consumer.WithConsumerModel(consumer.Clustering),
	}
	if job.Broadcast {
		options = append(options, consumer.WithConsumerModel(consumer.BroadCasting))
	}
	if job.MaxRedeliveries != nil {
		options = append(options, consumer.WithMaxReconsumeTimes(*job.MaxRedeliveries))
	}
	if job.Trace {
		options = append(options, consumer.WithTrace(clients.traceConfig(job.Group)))
	}
	return options
}

func (job *startConsumerJob) selector() consumer.MessageSelector {
	if job.SQL != "" {
		return consumer.MessageSelector{Type: consumer.SQL92, Expression: job.SQL}
	}
	return consumer.MessageSelector{Type: consumer.TAG, Expression: job.Tags}
}

func (job *startConsumerJob) handle(messages []*primitive.MessageExt, clients *clients) (consumer.ConsumeResult, error) {
	failed := consumer.ConsumeRetryLater
	if job.Ordered {
		failed = consumer.SuspendCurrentQueueAMoment
	}
	for _, message := range messages {
		answer := clients.questions.ask(job.Name, seenStored(message))
		if answer.Reply != "" {
			if err := job.reply(message, answer.Reply, clients); err != nil {
				return failed, err
			}
		}
		if answer.Verdict != "done" {
			return failed, nil
		}
	}
	return consumer.ConsumeSuccess, nil
}

func (job *startConsumerJob) reply(request *primitive.MessageExt, body string, clients *clients) error {
	reply, err := consumer.CreateReplyMessage(request, []byte(body))
	if err != nil {
		return err
	}
	reply.Body = []byte(body) // CreateReplyMessage of 2.1.2 leaves it out.
	sender, _ := clients.named.Load(job.ReplyThrough)
	_, err = sender.(rocketmq.Producer).SendSync(context.Background(), reply)
	return err
}
