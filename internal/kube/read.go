package kube

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/pager"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

const (
	metadataOnly = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
	// asTable lets a server that has no tables answer with the object.
	asTable = "application/json;as=Table;g=meta.k8s.io;v=v1,application/json"
)

// Get returns an object, or nil if it does not exist.
func (c *Client) Get(ctx context.Context, r Resource, ref object.Ref) (object.Object, error) {
	return c.get(ctx, r, ref, "")
}

// GetRecord is Get for a Secret that is expected to be of a type. One of another type may pass for absent in a run of
// WithSharedReads.
func (c *Client) GetRecord(ctx context.Context, ref object.Ref, secretType string) (object.Object, error) {
	return c.get(ctx, Secrets, ref, secretType)
}

func (c *Client) get(ctx context.Context, r Resource, ref object.Ref, secretType string) (object.Object, error) {
	if live, isSettled := c.getShared(ctx, r, r.Ref(ref.Namespace, "").Namespace, secretType, ref.Name)[ref.Name]; isSettled {
		return live, nil
	}
	live, err := fetchObject(ctx, c.member(http.MethodGet, r, ref))
	c.learn(live)
	if isAbsent(err, ref) {
		return nil, nil
	}
	return live, err
}

// Find is Get with an error that is worded for people.
func (c *Client) Find(ctx context.Context, r Resource, ref object.Ref) (object.Object, error) {
	live, err := c.Get(ctx, r, ref)
	return live, Explain(ref, "read", err)
}

// Require returns an object, or an error that says why not.
func (c *Client) Require(ctx context.Context, r Resource, ref object.Ref) (object.Object, error) {
	live, err := c.Find(ctx, r, ref)
	if live == nil && err == nil {
		return nil, notFound(ref)
	}
	return live, err
}

// EmptyColumns returns, in lower case, the columns of `kubectl get` in which an object has nothing.
func (c *Client) EmptyColumns(ctx context.Context, r Resource, ref object.Ref) (names []string, err error) {
	var table metav1.Table
	request := c.member(http.MethodGet, r, ref).SetHeader("Accept", asTable).Param("includeObject", "None")
	if err := fetch(ctx, request, &table); err != nil || len(table.Rows) != 1 {
		return nil, err
	}
	for i, column := range table.ColumnDefinitions {
		if cells := table.Rows[0].Cells; i < len(cells) && (cells[i] == nil || cells[i] == "") {
			names = append(names, strings.ToLower(column.Name))
		}
	}
	return names, nil
}

// ListOptions narrow a list. The zero value asks for everything.
type ListOptions struct {
	Namespace     string
	LabelSelector string
	FieldSelector string
	// MetadataOnly keeps the objects' contents from being sent at all.
	MetadataOnly bool
}

// SelectorOf returns the options that list what a workload's selector matches in its namespace. If the workload has no
// label selector, they list the whole namespace.
func SelectorOf(workload object.Object) ListOptions {
	opts := ListOptions{Namespace: workload.Ref().Namespace}
	if selector := LabelSelector(workload.Map("spec", "selector")); selector != nil {
		opts.LabelSelector = selector.String()
	}
	return opts
}

// LabelSelector reads one as objects spell it. It is nil if that is malformed.
func LabelSelector(fields map[string]any) labels.Selector {
	var given metav1.LabelSelector
	if runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &given) != nil {
		return nil
	}
	selector, _ := metav1.LabelSelectorAsSelector(&given) // nil on an error
	return selector
}

// List returns all matching objects, fetched page by page.
func (c *Client) List(ctx context.Context, r Resource, opts ListOptions) ([]object.Object, error) {
	all, _, err := c.listAt(ctx, r, opts)
	return all, err
}

// IsUnlistable reports an error that is about one kind alone: it may not be listed, or its conversion webhook is down.
func IsUnlistable(err error) bool { return apierrors.IsForbidden(err) || isStorageDown(err) }

// ListKinds returns the metadata of all that it could list of several kinds, and the first error.
// That is one that IsUnlistable only if all are.
func (c *Client) ListKinds(ctx context.Context, kinds []Resource, opts ListOptions) ([]object.Object, error) {
	opts.MetadataOnly = true
	ctx = WithWarnings(ctx, func(string) {}) // of deprecated kinds that the user never named
	lists, refusals := make([][]object.Object, len(kinds)), make([]error, len(kinds))
	var group errgroup.Group
	group.SetLimit(8)
	for i, kind := range kinds {
		group.Go(func() (err error) {
			if lists[i], err = c.ListIfServed(ctx, kind, opts); IsUnlistable(err) {
				refusals[i], err = err, nil
			}
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(lists...), cmp.Or(err, cmp.Or(refusals...))
}

// ListIfServed is List for a kind that discovery has named, and whose CRD may be deleted at any moment.
func (c *Client) ListIfServed(ctx context.Context, kind Resource, opts ListOptions) ([]object.Object, error) {
	// The server stops serving the kind a moment before discovery says so.
	for backoff := NewBackoff(50 * time.Millisecond); ; {
		all, err := c.List(WithoutWebhookRetries(ctx), kind, opts)
		switch {
		case c.IsKindGone(ctx, kind, err):
			return nil, nil
		case (apierrors.IsNotFound(err) || isStorageDown(err)) && backoff.Retry(ctx, 5*time.Second):
			// Or the CRD has just lost that version.
			if _, err := c.Resource(ctx, kind.APIVersion, kind.Kind); AsNotServed(err) != nil {
				kind = *cmp.Or(AsNotServed(err).Other, &kind)
			}
		default:
			return all, err
		}
	}
}

// listAt also returns the version from which a watch can go on.
func (c *Client) listAt(ctx context.Context, r Resource, opts ListOptions) ([]object.Object, string, error) {
	var all []object.Object
	var version string
	whole, _, err := pager.New(func(ctx context.Context, paging metav1.ListOptions) (runtime.Object, error) {
		items, metadata, err := c.page(ctx, r, opts, int(paging.Limit), paging.Continue)
		page := &unstructured.UnstructuredList{Object: map[string]any{"metadata": map[string]any(metadata)}}
		for _, item := range items {
			page.Items = append(page.Items, unstructured.Unstructured{Object: item})
		}
		version = page.GetResourceVersion()
		return page, err
	}).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, "", err
	}
	err = meta.EachListItem(whole, func(item runtime.Object) error {
		all = append(all, item.(*unstructured.Unstructured).Object)
		return nil
	})
	return all, version, err
}

func (c *Client) narrowed(r Resource, opts ListOptions) *rest.Request {
	request := c.collection(http.MethodGet, r, opts.Namespace)
	if opts.LabelSelector != "" {
		request.Param("labelSelector", opts.LabelSelector)
	}
	if opts.FieldSelector != "" {
		request.Param("fieldSelector", opts.FieldSelector)
	}
	return request
}

func (c *Client) page(
	ctx context.Context, r Resource, opts ListOptions, limit int, token string,
) (items []object.Object, metadata object.Object, err error) {
	request := c.narrowed(r, opts).Param("limit", strconv.Itoa(limit)) // 0 is none
	if token != "" {
		request.Param("continue", token)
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
	return items, list.Map("metadata"), err
}
