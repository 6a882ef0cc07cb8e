// Package kubeadm runs the kubeadm program, without a shell, and reads what it prints. It knows nothing of Salt.
package kubeadm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

// Run returns kubeadm's output.
func Run(ctx context.Context, args ...string) (string, error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, "kubeadm", args...)
	command.Stderr = &stderr
	output, err := command.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("kubeadm not found on PATH")
	case err != nil:
		return "", fmt.Errorf("kubeadm: %w: %s", err, bytes.TrimSpace(stderr.Bytes()))
	default:
		return strings.TrimRight(string(output), " \n"), nil
	}
}

var heading = regexp.MustCompile(`\S+( \S+)*`)

// Table reads the rows under a line of headings, which become keys in lower
// case. It goes by position, since a cell may hold any number of spaces.
func Table(output string) (rows []map[string]string) {
	header, body, _ := strings.Cut(output, "\n")
	columns := heading.FindAllStringIndex(header, -1)
	for line := range strings.Lines(body) {
		row, rest := map[string]string{}, []rune(line)
		for _, column := range slices.Backward(columns) {
			start := min(column[0], len(rest))
			key := strings.ToLower(header[column[0]:column[1]])
			row[key], rest = strings.TrimSpace(string(rest[start:])), rest[:start]
		}
		rows = append(rows, row)
	}
	return rows
}

// Pulled returns the images that `config images pull` says it pulled.
func Pulled(output string) []string {
	images := []string{}
	for line := range strings.Lines(output) {
		if image, found := strings.CutPrefix(line, "[config/images] Pulled "); found {
			images = append(images, strings.TrimSpace(image))
		}
	}
	return images
}
