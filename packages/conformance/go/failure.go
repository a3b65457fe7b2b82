package main

import (
	"regexp"
	"strconv"
)

// An error, with the response code and remark behind it where there are any.
type failure struct {
	Message string `json:"message"`
	Code    int    `json:"code,omitempty"`
	Remark  string `json:"remark,omitempty"`
}

// The client reports a refusal only as text.
var refusal = regexp.MustCompile(`(?s)CODE: (\d+),? +DESC: (.*)`)

func failureOf(err error) failure {
	result := failure{Message: err.Error()}
	if match := refusal.FindStringSubmatch(result.Message); match != nil {
		result.Code, _ = strconv.Atoi(match[1]) // The pattern admits only digits.
		result.Remark = match[2]
	}
	return result
}
