package term

import (
	"bufio"
	"context"
	"fmt"
	"strings"
)

// Ask puts a question on the terminal and returns the line typed. Ctrl-C and Ctrl-D give context.Canceled.
func (s *Streams) Ask(ctx context.Context, question string) (string, error) {
	s.EndProgress()
	fmt.Fprint(s.Err, question)
	answer := make(chan string, 1)
	go func() {
		if line, err := bufio.NewReader(s.In).ReadString('\n'); err == nil {
			answer <- line
		}
		close(answer)
	}()
	select {
	case line, typed := <-answer:
		if typed {
			return strings.TrimSpace(line), nil
		}
	case <-ctx.Done():
	}
	fmt.Fprintln(s.Err)
	return "", context.Canceled
}
