// Command floor times an API server alone: floor KUBECONFIG. It reads batches of
// ready-made requests as JSON, sends the requests of each batch 16 at once over a
// new connection, drops the replies, and prints the seconds that all of it took.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

type request struct{ Method, Path, Body string }

func main() {
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(kubeconfig string) error {
	var batches [][]request
	if err := json.NewDecoder(os.Stdin).Decode(&batches); err != nil {
		return err
	}
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		return err
	}
	config.DisableCompression = true
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return err
	}
	start := time.Now()
	for _, batch := range batches {
		var group errgroup.Group
		group.SetLimit(16)
		for _, r := range batch {
			group.Go(func() error { return r.send(client, config.Host) })
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
	_, err = fmt.Println(time.Since(start).Seconds())
	return err
}

func (r request) send(client *http.Client, server string) error {
	sent, err := http.NewRequest(r.Method, server+r.Path, strings.NewReader(r.Body))
	if err != nil {
		return err
	}
	sent.Header.Set("Content-Type", string(types.ApplyYAMLPatchType))
	reply, err := client.Do(sent)
	if err != nil {
		return err
	}
	defer func() { _ = reply.Body.Close() }()
	if reply.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("%s %s: %s", r.Method, r.Path, reply.Status)
	}
	_, err = io.Copy(io.Discard, reply.Body)
	return err
}
