package cluster

import (
	"context"
	"net/http"
	"strconv"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
)

const metadataOnly = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"

// Get returns an object, or nil if it does not exist.
func (c *Client) Get(ctx context.Context, r Resource, ref object.Ref) (object.Object, error) {
	live, err := fetchObject(ctx, c.member(http.MethodGet, r, ref))
	if isAbsent(err, ref) {
		return nil, nil
	}
	return live, err
}

// Require returns an object, or an error that says why not.
func (c *Client) Require(ctx context.Context, r Resource, ref object.Ref) (object.Object, error) {
	live, err := fetchObject(ctx, c.member(http.MethodGet, r, ref))
	return live, Explain(ref, "read", err)
}

// ListOptions narrow a list. The zero value asks for everything.
type ListOptions struct {
	Namespace     string
	LabelSelector string
	FieldSelector string
	// MetadataOnly keeps the objects' contents from being sent at all.
	MetadataOnly bool
}

// List returns all matching objects, fetched page by page.
func (c *Client) List(ctx context.Context, r Resource, opts ListOptions) ([]object.Object, error) {
	const pageSize = 500
	var all []object.Object
	for token := ""; ; {
		items, next, err := c.page(ctx, r, opts, pageSize, token)
		if all, token = append(all, items...), next; err != nil || token == "" {
			return all, err
		}
	}
}

// FirstPage returns up to limit objects of a namespace, and whether that is all of them.
func (c *Client) FirstPage(ctx context.Context, r Resource, namespace string, limit int) (items []object.Object, complete bool, err error) {
	items, next, err := c.page(ctx, r, ListOptions{Namespace: namespace}, limit, "")
	return items, err == nil && next == "", err
}

func (c *Client) page(ctx context.Context, r Resource, opts ListOptions, limit int, token string) (items []object.Object, next string, err error) {
	request := c.collection(http.MethodGet, r, opts.Namespace).Param("limit", strconv.Itoa(limit))
	if token != "" {
		request.Param("continue", token)
	}
	if opts.LabelSelector != "" {
		request.Param("labelSelector", opts.LabelSelector)
	}
	if opts.FieldSelector != "" {
		request.Param("fieldSelector", opts.FieldSelector)
	}
	if opts.MetadataOnly {
		request.SetHeader("Accept", metadataOnly)
	}
	list, err := fetchObject(ctx, request)
	items = list.Items("items")
	for _, item := range items {
		// The items of a built-in kind's list come without these.
		item["apiVersion"], item["kind"] = r.APIVersion, r.Kind
	}
	return items, list.Text("metadata", "continue"), err
}
