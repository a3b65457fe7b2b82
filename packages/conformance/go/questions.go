package main

import (
	"strings"
	"sync"
	"sync/atomic"

	"github.com/apache/rocketmq-client-go/v2/primitive"
)

// Lets the test decide what a listener does with a message.
type questions struct {
	open  sync.Map
	count atomic.Int32
}

type answer struct {
	Question int32
	Verdict  string
	Reply    string
}

func (q *questions) ask(listener string, message map[string]any) answer {
	question, answered := q.count.Add(1), make(chan answer, 1)
	q.open.Store(question, answered)
	printLine(map[string]any{"question": question, "listener": listener, "message": message})
	return <-answered
}

func (q *questions) settle(given answer) {
	answered, _ := q.open.LoadAndDelete(given.Question)
	answered.(chan answer) <- given
}

// A message as the client shows it to an application.
func seen(message *primitive.Message) map[string]any {
	shown := map[string]any{
		"topic":      message.Topic,
		"body":       message.Body,
		"keys":       append([]string{}, strings.Fields(message.GetKeys())...),
		"properties": message.GetProperties(),
		"messageId":  message.GetProperty(primitive.PropertyUniqueClientMessageIdKeyIndex),
	}
	if tag := message.GetTags(); tag != "" {
		shown["tag"] = tag
	}
	return shown
}

func seenStored(message *primitive.MessageExt) map[string]any {
	shown := seen(&message.Message)
	shown["queue"] = seenQueue(message.Queue)
	shown["queueOffset"] = message.QueueOffset
	shown["storedAtMs"] = message.StoreTimestamp
	shown["redeliveries"] = message.ReconsumeTimes
	return shown
}

func seenQueue(queue *primitive.MessageQueue) map[string]any {
	return map[string]any{"brokerName": queue.BrokerName, "queueId": queue.QueueId}
}
