// Runs the official Go client for a test: one JSON job per line of stdin, one JSON answer per line of stdout.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
)

// A job is one line of input. What it returns is printed as JSON.
type job interface {
	run(clients *clients) (any, error)
}

func main() {
	if len(os.Args) != 2 || os.Args[1] == "" {
		// Without an address the client would ask a public host for one.
		log.Fatal("usage: driver NAME_SERVER")
	}
	clients := &clients{nameServers: strings.Split(os.Args[1], ";")}
	defer clients.close()

	lines, answers := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var line json.RawMessage
		if err := lines.Decode(&line); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		result, err := run(line, clients)
		answer := map[string]any{"result": result}
		if err != nil {
			answer = map[string]any{"error": failureOf(err)}
		}
		if err := answers.Encode(answer); err != nil {
			log.Fatal(err)
		}
	}
}

func run(line []byte, clients *clients) (any, error) {
	var head struct{ Job string }
	if err := json.Unmarshal(line, &head); err != nil {
		return nil, err
	}
	chosen, known := map[string]job{"produce": &produceJob{}, "admin": &adminJob{}}[head.Job]
	if !known {
		return nil, fmt.Errorf("the Go driver has no job %q", head.Job)
	}
	if err := json.Unmarshal(line, chosen); err != nil {
		return nil, err
	}
	return chosen.run(clients)
}
