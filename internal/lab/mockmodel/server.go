// Package mockmodel is a scripted model on loopback. It speaks the Anthropic Messages, OpenAI Responses,
// OpenAI Chat Completions and Gemini protocols, and records what it is sent.
//
// The newest prompt scripts the reply, one directive a line:
//
//	@@tool NAME {json}  call the offered tool whose name ends in NAME; several run in order
//	@@sleep SECONDS     wait before the turn's first reply
//	@@say TEXT          the final answer
//	@@recall            answer with the earlier prompts
//	@@tools             answer with the names of the offered tools
//
// Without a final answer it says "done: " and the last tool result, or else "ack: " and the prompt's last line.
package mockmodel

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// Patience bounds every wait. It is long because a real CLI starts slowly on a busy machine.
const Patience = 2 * time.Minute

// Server is a running mock model.
type Server struct {
	URL string

	t        testing.TB
	mu       sync.Mutex
	requests []Request
	arrived  chan struct{} // closed and replaced at each request
	rules    []rule
}

// A rule overrides the script for the requests that it matches, until it is lifted.
type rule struct {
	match  Match
	lifted context.Context
	hold   bool
	status int
	text   string
}

// Start runs a server until the test ends.
func Start(t testing.TB) *Server {
	s := &Server{t: t, arrived: make(chan struct{})}
	web := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(func() {
		web.CloseClientConnections()
		web.Close()
	})
	s.URL = web.URL
	return s
}

// Requests returns the requests so far that match, oldest first.
func (s *Server) Requests(match Match) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool { return !match(r) })
}

// Wait returns the first request that matches, past or future. If none comes it fails the test.
func (s *Server) Wait(match Match) Request {
	s.t.Helper()
	deadline := time.After(Patience)
	for {
		s.mu.Lock()
		arrived := s.arrived
		s.mu.Unlock()
		if found := s.Requests(match); len(found) > 0 {
			return found[0]
		}
		select {
		case <-arrived:
		case <-deadline:
			s.t.Fatalf("the model got no matching request, only:\n%v", s.Requests(Any))
		}
	}
}

// Hold keeps back the reply to each matching request until release is called. The request is recorded at once.
func (s *Server) Hold(match Match) (release func()) { return s.apply(rule{match: match, hold: true}) }

// Fail answers matching requests with an HTTP error until stop is called. CLIs give up on 400 and retry 429 and 5xx.
func (s *Server) Fail(match Match, status int) (stop func()) {
	return s.apply(rule{match: match, status: status})
}

// Answer replies to matching requests with text until stop is called. It serves prompts that the test does not write.
func (s *Server) Answer(match Match, text string) (stop func()) {
	return s.apply(rule{match: match, text: text})
}

func (s *Server) apply(r rule) func() {
	lifted, lift := context.WithCancel(s.t.Context())
	r.lifted = lifted
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rules = append(s.rules, r)
	return lift
}

// record stores a request and returns the rules in force for it.
func (s *Server) record(request Request) []rule {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
	close(s.arrived)
	s.arrived = make(chan struct{})
	return slices.DeleteFunc(slices.Clone(s.rules), func(r rule) bool { return r.lifted.Err() != nil || !r.match(request) })
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	path := r.URL.Path
	switch {
	case r.Method == http.MethodConnect || r.URL.IsAbs():
		writeError(w, http.StatusForbidden, "the lab has no network") // asked as a proxy
	case strings.HasSuffix(path, "/models"):
		writeJSON(w, `{"data":[{"id":"mock"}],"models":[]}`)
	case strings.HasSuffix(path, "/count_tokens"), strings.HasSuffix(path, ":countTokens"):
		writeJSON(w, fmt.Sprintf(`{"input_tokens":%d,"totalTokens":%[1]d}`, InputTokens))
	case strings.HasSuffix(path, "/messages"):
		s.converse(w, r, &anthropicRequest{})
	case strings.HasSuffix(path, "/responses"):
		s.converse(w, r, &responsesRequest{})
	case strings.HasSuffix(path, "/chat/completions"):
		s.converse(w, r, &chatRequest{})
	case strings.HasSuffix(strings.ToLower(path), "generatecontent"):
		s.converse(w, r, &geminiRequest{path: path})
	default:
		writeError(w, http.StatusNotFound, "no such endpoint: "+path)
	}
}

func (s *Server) converse(w http.ResponseWriter, r *http.Request, wire protocol) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the CLI was killed as it asked
	}
	request, next, err := read(wire, body)
	if err != nil {
		s.t.Errorf("the model cannot read a request to %s: %v", r.URL.Path, err)
		writeError(w, http.StatusBadRequest, err.Error())
		return
	}
	for _, rule := range s.record(request) {
		switch {
		case rule.hold:
			select {
			case <-rule.lifted.Done():
			case <-r.Context().Done():
			}
		case rule.status != 0:
			writeError(w, rule.status, "the mock model was told to fail")
			return
		default:
			next = reply{text: rule.text}
		}
	}
	select {
	case <-time.After(next.delay):
		wire.respond(w, next)
	case <-r.Context().Done():
	}
}
